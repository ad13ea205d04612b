-- Times are milliseconds since 1970, UTC.

CREATE TABLE users (
    id       INTEGER PRIMARY KEY,
    name     TEXT NOT NULL,
    -- The name in a form under which look-alikes such as "Ann" and "ann" are equal.
    name_key TEXT NOT NULL UNIQUE,
    -- An Argon2 hash in PHC form, or '' for a user who has only tokens.
    password TEXT NOT NULL,
    admin    INTEGER NOT NULL,
    created  INTEGER NOT NULL
) STRICT;

CREATE TABLE tokens (
    id      INTEGER PRIMARY KEY AUTOINCREMENT,
    hash    BLOB NOT NULL UNIQUE,
    user    INTEGER NOT NULL REFERENCES users,
    kind    TEXT NOT NULL CHECK (kind IN ('session', 'api')),
    label   TEXT NOT NULL,
    created INTEGER NOT NULL
) STRICT;
CREATE INDEX tokens_by_user ON tokens (user);

-- Sources and results lie in tables of their own, so that lists read narrow rows.
CREATE TABLE submissions (
    id          INTEGER PRIMARY KEY,
    user        INTEGER NOT NULL REFERENCES users,
    problem     TEXT NOT NULL,
    language    TEXT NOT NULL,
    part        TEXT NOT NULL,
    created     INTEGER NOT NULL,
    request_key TEXT,
    -- Each rejudge adds one. Only a result of the current attempt is recorded.
    attempt     INTEGER NOT NULL DEFAULT 1,
    -- '' until the current attempt has been judged.
    verdict     TEXT NOT NULL DEFAULT '',
    score       REAL,
    max_score   REAL NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX submissions_by_user ON submissions (user);
CREATE INDEX submissions_by_problem ON submissions (problem);
CREATE INDEX submissions_by_verdict ON submissions (verdict);
CREATE UNIQUE INDEX submissions_by_request ON submissions (user, request_key) WHERE request_key IS NOT NULL;

CREATE TABLE sources (
    submission INTEGER PRIMARY KEY REFERENCES submissions,
    source     TEXT NOT NULL
) STRICT;

CREATE TABLE results (
    submission INTEGER PRIMARY KEY REFERENCES submissions,
    -- A result of the JSON report, format 1, with nothing hidden.
    result     TEXT NOT NULL
) STRICT;

-- A row for each part that a submission got right; part is '' for a problem
-- without parts. XP and ranks are derived from these rows and never stored, so
-- nothing can be counted twice.
CREATE TABLE passes (
    user       INTEGER NOT NULL,
    problem    TEXT NOT NULL,
    part       TEXT NOT NULL,
    submission INTEGER NOT NULL REFERENCES submissions,
    PRIMARY KEY (user, problem, part, submission)
) STRICT, WITHOUT ROWID;
CREATE INDEX passes_by_submission ON passes (submission);

CREATE VIEW summaries AS
SELECT s.id, s.user, u.name, s.problem, s.language, s.part, s.created, s.attempt, s.verdict, s.score, s.max_score
FROM submissions s CROSS JOIN users u ON u.id = s.user;

CREATE VIEW solves AS
SELECT p.user, u.name, p.problem, p.part, p.submission, s.created
FROM (SELECT user, problem, part, min(submission) AS submission FROM passes GROUP BY user, problem, part) p
CROSS JOIN submissions s ON s.id = p.submission
CROSS JOIN users u ON u.id = p.user;
