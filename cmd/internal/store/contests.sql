-- name: contests
SELECT id, state FROM contests;

-- name: set-contest
INSERT OR REPLACE INTO contests (id, state) VALUES (?, ?);

-- name: clarifications
SELECT id, at, user, sender, recipient, ifnull(reply_to, 0), problem, text FROM clarifications WHERE contest = ? ORDER BY id;

-- name: add-clarification
INSERT INTO clarifications (contest, at, user, sender, recipient, reply_to, problem, text) VALUES (?, ?, ?, ?, ?, nullif(?, 0), ?, ?)
RETURNING id;

-- name: virtual-starts
SELECT user, at FROM virtual_starts WHERE contest = ?;

-- name: set-virtual-start
INSERT OR REPLACE INTO virtual_starts (contest, user, at) VALUES (?, ?, ?);

-- name: clear-virtual-start
DELETE FROM virtual_starts WHERE contest = ? AND user = ?;

-- name: set-judgement
INSERT INTO judgements (submission, attempt, at, verdict, score, subscores)
VALUES (?1, ?2, ?3, ?4, ?5, nullif(?6, 'null'))
ON CONFLICT DO UPDATE SET attempt = ?2, at = ?3, verdict = ?4, score = ?5, subscores = excluded.subscores
WHERE ?4 NOT IN ('JE', 'SKIP') OR verdict IN ('JE', 'SKIP');

-- name: attempt
SELECT * FROM attempts WHERE id = ?;

-- name: attempts
SELECT * FROM attempts WHERE problem IN (SELECT value FROM json_each(?1)) AND created >= ?2 AND created < ?3 ORDER BY id;

-- name: attempts-by-user
SELECT * FROM attempts WHERE user = ?4 AND +problem IN (SELECT value FROM json_each(?1)) AND created >= ?2 AND created < ?3 ORDER BY id;

-- name: last-user
SELECT ifnull(max(id), 0) FROM users;

-- name: names
SELECT id, name, admin, created, unread, name_key FROM users WHERE NOT removed
UNION ALL
SELECT u.id, u.name, u.admin, u.created, u.unread, f.name_key FROM former_names f JOIN users u ON u.id = f.user
WHERE NOT u.removed AND f.name_key NOT IN (SELECT name_key FROM users);

-- name: ever-named
SELECT ?1 IN (SELECT name_key FROM users) OR ?1 IN (SELECT name_key FROM former_names);
