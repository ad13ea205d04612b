-- name: add-user
INSERT INTO users (name, name_key, password, admin, created) VALUES (?, ?, ?, ?, ?)
ON CONFLICT DO NOTHING RETURNING id, name, admin, created;

-- name: user-by-name
SELECT id, name, admin, created FROM users WHERE name_key = ?;

-- name: users
SELECT id, name, admin, created FROM users ORDER BY name_key;

-- name: password
SELECT password FROM users WHERE name_key = ?;

-- name: set-password
UPDATE users SET password = ?2 WHERE id = ?1;

-- name: set-admin
UPDATE users SET admin = ?2 WHERE id = ?1;

-- name: add-token
INSERT INTO tokens (hash, user, kind, label, created) VALUES (?, ?, ?, ?, ?);

-- name: user-by-token
SELECT u.id, u.name, u.admin, u.created FROM tokens t JOIN users u ON u.id = t.user
WHERE t.hash = ? AND t.kind = ? AND t.created >= ?;

-- name: api-tokens
SELECT id, label, created FROM tokens WHERE user = ? AND kind = 'api' ORDER BY id;

-- name: revoke-token
DELETE FROM tokens WHERE user = ? AND id = ?;

-- name: revoke-by-hash
DELETE FROM tokens WHERE hash = ?;

-- name: revoke-all
DELETE FROM tokens WHERE user = ?;

-- name: revoke-older
DELETE FROM tokens WHERE user = ? AND kind = ? AND created < ?;

-- name: add-submission
INSERT INTO submissions (user, problem, language, part, created, request_key) VALUES (?, ?, ?, ?, ?, nullif(?, ''))
RETURNING id, user, problem, language, attempt;

-- name: add-source
INSERT INTO sources (submission, source) VALUES (?, ?);

-- name: submission-by-request
SELECT id, problem = ?3 AND language = ?4 AND part = ?5 AND source = ?6
FROM submissions JOIN sources ON submission = id WHERE user = ?1 AND request_key = ?2;

-- name: submission
SELECT s.*, source, result FROM summaries s
JOIN sources ON sources.submission = s.id LEFT JOIN results ON results.submission = s.id AND s.verdict != ''
WHERE s.id = ?;

-- The four lists take the same arguments and differ in the index that leads.

-- name: list-by-user
SELECT * FROM summaries WHERE user = ?1 AND ?2 IN ('', problem) AND ?3 IN ('', verdict) AND id < ?4
AND (?5 = 'null' OR +problem IN (SELECT value FROM json_each(?5))) ORDER BY id DESC LIMIT ?6;

-- name: list-by-verdict
SELECT * FROM summaries WHERE ?2 IN ('', problem) AND verdict = ?3 AND id < ?4
AND (?5 = 'null' OR +problem IN (SELECT value FROM json_each(?5))) ORDER BY id DESC LIMIT ?6;

-- name: list-by-problem
SELECT * FROM summaries WHERE problem = ?2 AND id < ?4
AND (?5 = 'null' OR +problem IN (SELECT value FROM json_each(?5))) ORDER BY id DESC LIMIT ?6;

-- name: list
SELECT * FROM summaries WHERE id < ?4
AND (?5 = 'null' OR +problem IN (SELECT value FROM json_each(?5))) ORDER BY id DESC LIMIT ?6;

-- name: unfinished
SELECT id, user, problem, language, attempt FROM submissions WHERE verdict = '' ORDER BY id;

-- name: rejudge
UPDATE submissions SET attempt = attempt + 1, verdict = '', score = NULL
WHERE ?1 IN (0, id) AND ?2 IN ('', problem) AND ?3 IN ('', verdict)
RETURNING id, user, problem, language, attempt;

-- name: set-verdict
UPDATE submissions SET verdict = ?3, score = ?4, max_score = ?5 WHERE id = ?1 AND attempt = ?2 AND verdict = ''
RETURNING user, problem;

-- name: set-result
INSERT OR REPLACE INTO results (submission, result) VALUES (?, ?);

-- name: clear-passes
DELETE FROM passes WHERE submission = ?;

-- name: add-pass
INSERT OR IGNORE INTO passes (user, problem, part, submission) VALUES (?, ?, ?, ?);

-- name: solves
SELECT * FROM solves;

-- name: solves-of
SELECT * FROM solves WHERE user = ? AND problem = ?;

-- name: savepoint
SAVEPOINT change;

-- name: undo
ROLLBACK TO change;

-- name: release
RELEASE change;
