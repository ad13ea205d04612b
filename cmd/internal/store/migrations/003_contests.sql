-- A new kind of event:
--
--   kind      user         data
--   contest   the admin    the contest, and what was done to it

-- The last version of each contest's file that was right, with what admins have done to
-- the contest since. Which submissions count is derived from it, and never stored.
CREATE TABLE contests (
    id    TEXT PRIMARY KEY,
    -- A JSON object, which package contests describes.
    state TEXT NOT NULL
) STRICT;

CREATE TABLE clarifications (
    id        INTEGER PRIMARY KEY,
    contest   TEXT NOT NULL,
    at        INTEGER NOT NULL,
    user      INTEGER NOT NULL REFERENCES users,
    -- Teams' IDs. Without a sender it is from the jury, and without either it is for everyone.
    sender    TEXT NOT NULL,
    recipient TEXT NOT NULL,
    reply_to  INTEGER REFERENCES clarifications,
    problem   TEXT NOT NULL,
    text      TEXT NOT NULL
) STRICT;
CREATE INDEX clarifications_by_contest ON clarifications (contest);

-- When a user last began a finished contest alone.
CREATE TABLE virtual_starts (
    contest TEXT NOT NULL,
    user    INTEGER NOT NULL REFERENCES users,
    at      INTEGER NOT NULL,
    PRIMARY KEY (contest, user)
) STRICT, WITHOUT ROWID;

-- What a scoreboard needs of a submission's result. It stands during a rejudge, and if that fails.
CREATE TABLE judgements (
    submission INTEGER PRIMARY KEY REFERENCES submissions,
    attempt    INTEGER NOT NULL,
    at         INTEGER NOT NULL,
    verdict    TEXT NOT NULL,
    score      REAL,
    -- The result's groups, or else its parts, as JSON.
    subscores  TEXT
) STRICT;
INSERT INTO judgements
SELECT id, attempt - (verdict = ''), created, result ->> 'verdict', result ->> 'score', coalesce(result -> 'groups', result -> 'parts')
FROM results JOIN submissions ON id = submission;

CREATE VIEW attempts AS
SELECT s.id, s.user, s.problem, s.language, s.created, s.max_score, s.verdict IN ('JE', 'SKIP') AS failed,
    ifnull(j.attempt, 1), j.at, ifnull(j.verdict, ''), j.score, j.subscores
FROM submissions s LEFT JOIN judgements j ON j.submission = s.id
WHERE NOT s.trial AND s.part = '';

-- A list of teams has names, and a user who is renamed stays in their team.
CREATE TABLE former_names (
    name_key TEXT PRIMARY KEY,
    user     INTEGER NOT NULL REFERENCES users
) STRICT, WITHOUT ROWID;
CREATE TRIGGER renames_keep_the_former_name AFTER UPDATE OF name_key ON users
BEGIN
    DELETE FROM former_names WHERE name_key = old.name_key;
    INSERT INTO former_names VALUES (old.name_key, old.id);
END;
