-- name: feed
SELECT token, type, object, audience, data, for_jury FROM feed WHERE contest = ? ORDER BY id;

-- name: add-to-feed
INSERT INTO feed (contest, token, type, object, audience, data, for_jury) VALUES (?, ?, ?, ?, ?, nullif(?, x''), nullif(?, x''));
