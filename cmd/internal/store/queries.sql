-- name: add-user
INSERT INTO users (name, name_key, password, admin, created) VALUES (?, ?, ?, ?, ?)
ON CONFLICT DO NOTHING RETURNING id, name, admin, created, unread;

-- name: user-by-name
SELECT id, name, admin, created, unread FROM users WHERE name_key = ?;

-- name: user
SELECT id, name, admin, created, unread FROM users WHERE id = ? AND NOT removed;

-- name: activities
SELECT u.id, u.name, u.admin, u.created, u.unread, count(s.id), max(s.created)
FROM users u LEFT JOIN submissions s ON s.user = u.id AND ?2 IN ('', s.problem)
WHERE NOT u.removed AND instr(u.name_key, ?1) GROUP BY u.id ORDER BY u.name_key;

-- name: rename-user
UPDATE OR IGNORE users SET name = ?2, name_key = ?3 WHERE id = ?1 RETURNING id;

-- No name's key starts with a space, so the name is free again.

-- name: remove-user
UPDATE users SET removed = 1, admin = 0, password = '', name = name || ' (removed)',
    name_key = ' ' || id || ' ' || name_key || ' (removed)'
WHERE id = ? AND NOT removed;

-- name: password
SELECT password FROM users WHERE name_key = ?;

-- name: set-password
UPDATE users SET password = ?2 WHERE id = ?1;

-- name: set-admin
UPDATE users SET admin = ?2 WHERE id = ?1;

-- name: add-token
INSERT INTO tokens (hash, user, kind, label, created) VALUES (?, ?, ?, ?, ?);

-- name: user-by-token
SELECT u.id, u.name, u.admin, u.created, u.unread FROM tokens t JOIN users u ON u.id = t.user
WHERE t.hash = ? AND t.kind = ? AND t.created >= ?;

-- name: api-tokens
SELECT id, label, created FROM tokens WHERE user = ? AND kind = 'api' ORDER BY id;

-- name: revoke-token
DELETE FROM tokens WHERE user = ? AND id = ?;

-- name: revoke-by-hash
DELETE FROM tokens WHERE hash = ?;

-- name: revoke-all
DELETE FROM tokens WHERE user = ?;

-- name: revoke-by-label
DELETE FROM tokens WHERE user = ? AND label = ?;

-- name: revoke-older
DELETE FROM tokens WHERE user = ? AND kind = ? AND created < ?;

-- name: add-submission
INSERT INTO submissions (user, problem, language, part, created, request_key, trial) VALUES (?, ?, ?, ?, ?, nullif(?, ''), ?)
RETURNING id, user, problem, language, attempt;

-- name: add-source
INSERT INTO sources (submission, source) VALUES (?, ?);

-- name: submission-by-request
SELECT id, problem = ?3 AND language = ?4 AND part = ?5 AND source = ?6
FROM submissions JOIN sources ON submission = id WHERE user = ?1 AND request_key = ?2;

-- name: repeated-submission
SELECT id FROM submissions JOIN sources ON submission = id
WHERE id = (SELECT max(id) FROM submissions WHERE user = ?1) AND (verdict = '' AND attempt = 1 OR created > ?2)
AND problem = ?3 AND language = ?4 AND part = ?5 AND source = ?6;

-- name: submission
SELECT s.*, source, result, (SELECT checkpoint FROM checkpoints WHERE submission = s.id) FROM summaries s
JOIN sources ON sources.submission = s.id LEFT JOIN results ON results.submission = s.id AND s.verdict != ''
WHERE s.id = ?;

-- The four lists take the same arguments and differ in the index that leads.

-- name: list-by-user
SELECT * FROM summaries WHERE user = ?1 AND ?2 IN ('', problem) AND ?3 IN ('', verdict) AND id < ?4
AND problem NOT IN (SELECT value FROM json_each(?5)) AND (?7 = '' OR +user IN (SELECT id FROM users WHERE instr(name_key, ?7)))
ORDER BY id DESC LIMIT ?6;

-- name: list-by-verdict
SELECT * FROM summaries WHERE ?2 IN ('', problem) AND verdict = ?3 AND id < ?4
AND problem NOT IN (SELECT value FROM json_each(?5)) AND (?7 = '' OR +user IN (SELECT id FROM users WHERE instr(name_key, ?7)))
ORDER BY id DESC LIMIT ?6;

-- name: list-by-problem
SELECT * FROM summaries WHERE problem = ?2 AND id < ?4
AND problem NOT IN (SELECT value FROM json_each(?5)) AND (?7 = '' OR +user IN (SELECT id FROM users WHERE instr(name_key, ?7)))
ORDER BY id DESC LIMIT ?6;

-- name: list
SELECT * FROM summaries WHERE id < ?4
AND problem NOT IN (SELECT value FROM json_each(?5)) AND (?7 = '' OR +user IN (SELECT id FROM users WHERE instr(name_key, ?7)))
ORDER BY id DESC LIMIT ?6;

-- name: unfinished
SELECT id, user, problem, language, attempt FROM submissions WHERE verdict = '' ORDER BY id;

-- name: incomplete
SELECT s.* FROM checkpoints c CROSS JOIN summaries s ON s.id = c.submission WHERE ?1 IN ('', problem) ORDER BY c.submission;

-- name: selected-problems
SELECT json_group_array(DISTINCT problem) FROM submissions WHERE ?1 IN (0, id) AND ?2 IN ('', problem) AND ?3 IN ('', verdict);

-- name: start-attempts
UPDATE submissions SET attempt = attempt + 1, verdict = '', score = NULL
WHERE ?1 IN (0, id) AND ?2 IN ('', problem) AND ?3 IN ('', verdict) AND problem IN (SELECT value FROM json_each(?4))
RETURNING id, user, problem, language, attempt;

-- name: selected
SELECT * FROM summaries WHERE ?1 IN (0, id) AND ?2 IN ('', problem) AND ?3 IN ('', verdict) AND verdict != ''
AND problem IN (SELECT value FROM json_each(?4)) ORDER BY id;

-- name: next-attempt
UPDATE submissions SET attempt = attempt + 1, verdict = '', score = NULL WHERE id = ? AND attempt = ?
RETURNING id, user, problem, language, attempt;

-- name: set-rejudge
UPDATE submissions SET rejudge = ?1 WHERE id IN (SELECT value FROM json_each(?2));

-- name: set-verdict
UPDATE submissions SET verdict = ?3, score = ?4, max_score = ?5 WHERE id = ?1 AND attempt = ?2 AND verdict = ''
RETURNING problem, trial, ifnull(rejudge, 0);

-- name: set-result
INSERT OR REPLACE INTO results (submission, result) VALUES (?, ?);

-- name: add-checkpoint
INSERT INTO checkpoints (submission, checkpoint) VALUES (?, ?);

-- name: remove-checkpoint
DELETE FROM checkpoints WHERE submission = (SELECT id FROM submissions WHERE id = ? AND attempt = ?) RETURNING submission;

-- name: set-score
UPDATE submissions SET score = ?2, max_score = ?3 WHERE id = ?1;

-- name: set-judgement-score
UPDATE judgements SET score = ?2, subscores = nullif(?3, 'null') WHERE submission = ?1;

-- name: clear-passes
DELETE FROM passes WHERE submission = ?;

-- name: add-pass
INSERT OR IGNORE INTO passes (user, problem, part, submission) VALUES (?, ?, ?, ?);

-- name: solves
SELECT * FROM solves;

-- name: solves-of
SELECT * FROM solves WHERE user = ? AND problem = ?;

-- name: add-event
INSERT INTO events (at, kind, user, submission, cause, data) VALUES (?, ?, ?, nullif(?, 0), nullif(?, 0), ?) RETURNING id;

-- name: revision
SELECT count(*) FROM events WHERE kind IN ('user', 'move', 'settings');

-- name: rejudge
SELECT * FROM rejudges WHERE id = ?;

-- name: rejudges
SELECT * FROM rejudges ORDER BY id DESC;

-- name: snapshot
SELECT result ->> 'verdict', result ->> 'score', s.parts,
    (SELECT json_group_array(DISTINCT part) FROM passes WHERE user = s.user AND problem = s.problem)
FROM summaries s JOIN results ON submission = s.id WHERE s.id = ?;

-- name: changes-by-rejudge
SELECT * FROM changes WHERE cause = ? ORDER BY name, user, submission;

-- name: changes-to-submission
SELECT * FROM changes WHERE submission = ? ORDER BY id;

-- name: changes-for-user
SELECT * FROM changes WHERE user = ? AND id >= ? ORDER BY id;

-- name: set-unread
UPDATE users SET unread = ?2 WHERE id = ?1 AND unread = 0;

-- name: dismiss-changes
UPDATE users SET unread = ifnull((SELECT min(id) FROM changes WHERE user = ?1 AND id > ?2), 0)
WHERE id = ?1 AND unread BETWEEN 1 AND ?2;

-- name: settings
SELECT problem, xp, date FROM problem_settings;

-- name: set-settings
INSERT OR REPLACE INTO problem_settings (problem, xp, date) VALUES (?, ?, ?);

-- This steps from one problem to the next in the index, and so reads few of its rows.

-- name: orphans
WITH RECURSIVE used (slug) AS (
    SELECT min(problem) FROM submissions
    UNION ALL SELECT (SELECT min(problem) FROM submissions WHERE problem > slug) FROM used WHERE slug IS NOT NULL
)
SELECT slug, (SELECT count(*) FROM submissions WHERE problem = slug), (SELECT count(*) FROM submissions WHERE problem = slug AND verdict = '')
FROM used WHERE slug IS NOT NULL AND slug NOT IN (SELECT value FROM json_each(?));

-- name: unfinished-as-moved
SELECT id, user, ?2, language, attempt FROM submissions WHERE problem = ?1 AND verdict = '' ORDER BY id;

-- name: move-results
UPDATE results SET result = json_set(result, '$.problem', ?2) WHERE submission IN (SELECT id FROM submissions WHERE problem = ?1);

-- name: move-submissions
UPDATE submissions SET problem = ?2 WHERE problem = ?1;

-- name: move-passes
UPDATE passes SET problem = ?2 WHERE problem = ?1;

-- name: move-settings
UPDATE OR IGNORE problem_settings SET problem = ?2 WHERE problem = ?1;

-- name: savepoint
SAVEPOINT change;

-- name: undo
ROLLBACK TO change;

-- name: release
RELEASE change;
