-- name: student-by-key
SELECT u.id, u.name, u.password != '' FROM students s JOIN users u ON u.id = s.user WHERE s.roster_key = ? AND NOT u.removed;

-- name: add-student
INSERT INTO students (user, roster_key, name, course_id) VALUES (?, ?, ?, ?);

-- name: set-code
UPDATE students SET code = ?2, invited = ?3 WHERE user = ?1;

-- name: user-by-code
SELECT u.id, u.name, u.admin, u.created, u.unread FROM students s JOIN users u ON u.id = s.user WHERE s.code = ? AND s.invited >= ?;

-- name: members
SELECT u.id, u.name, ifnull(s.roster_key, ''), ifnull(s.name, ''), ifnull(s.course_id, '')
FROM users u LEFT JOIN students s ON s.user = u.id WHERE NOT u.removed AND NOT u.admin ORDER BY u.name_key;

-- name: scores
SELECT s.id, s.user, s.created, s.verdict IN ('', 'JE', 'SKIP') OR s.score IS NULL, j.score, s.max_score,
    iif(?2, (SELECT result -> 'parts' FROM results WHERE submission = s.id), NULL)
FROM submissions s LEFT JOIN judgements j ON j.submission = s.id WHERE s.problem = ?1 AND NOT s.trial ORDER BY s.id;
