-- What has happened, in order. A row is never changed or deleted.
--
--   kind      user         submission  cause        data
--   rejudge   the admin                             what was selected, and how many
--   change    its sender   the one     the rejudge  before and after, parts won and lost
--   user      the account                           what was done to it
--   move      the admin                             from and to which problem
--   settings  the admin                             the problem, its XP and its date
CREATE TABLE events (
    id         INTEGER PRIMARY KEY,
    at         INTEGER NOT NULL,
    kind       TEXT NOT NULL,
    user       INTEGER NOT NULL REFERENCES users,
    submission INTEGER REFERENCES submissions,
    cause      INTEGER REFERENCES events,
    -- A JSON object.
    data       TEXT NOT NULL
) STRICT;
CREATE INDEX events_by_kind ON events (kind);
CREATE INDEX events_by_user ON events (user);
CREATE INDEX events_by_submission ON events (submission);
CREATE INDEX events_by_cause ON events (cause);
CREATE TRIGGER events_are_not_changed BEFORE UPDATE ON events BEGIN SELECT raise(ABORT, 'events are append-only'); END;
CREATE TRIGGER events_are_not_deleted BEFORE DELETE ON events BEGIN SELECT raise(ABORT, 'events are append-only'); END;

-- A removed user keeps their row, so that their submissions stay and their ID is not reused.
ALTER TABLE users ADD COLUMN removed INTEGER NOT NULL DEFAULT 0;
-- The first change of theirs that they have not dismissed, or 0.
ALTER TABLE users ADD COLUMN unread INTEGER NOT NULL DEFAULT 0;

-- A trial was sent before the problem opened, and solves nothing.
ALTER TABLE submissions ADD COLUMN trial INTEGER NOT NULL DEFAULT 0;
-- The event that began the current attempt, where that was a rejudge.
ALTER TABLE submissions ADD COLUMN rejudge INTEGER REFERENCES events;
CREATE INDEX submissions_being_rejudged ON submissions (rejudge, verdict) WHERE rejudge IS NOT NULL;

-- What an admin has set in place of a problem's own values. NULL leaves a value alone.
CREATE TABLE problem_settings (
    problem TEXT PRIMARY KEY,
    xp      INTEGER,
    date    INTEGER
) STRICT;

DROP VIEW summaries;
CREATE VIEW summaries AS
SELECT s.id, s.user, u.name, s.problem, s.language, s.part, s.created, s.attempt, s.trial, s.max_score, s.verdict, s.score,
    (SELECT nullif(json_group_array(part), '[]') FROM passes WHERE submission = s.id AND part != '') AS parts
FROM submissions s CROSS JOIN users u ON u.id = s.user;

DROP VIEW solves;
CREATE VIEW solves AS
SELECT p.user, u.name, u.admin, p.problem, p.part, p.submission, s.created
FROM (SELECT user, problem, part, min(submission) AS submission FROM passes GROUP BY user, problem, part) p
CROSS JOIN submissions s ON s.id = p.submission
CROSS JOIN users u ON u.id = p.user
WHERE NOT u.removed;

CREATE VIEW changes AS
SELECT e.id, e.at, e.cause, e.submission, e.user, u.name, s.problem, e.data
FROM events e CROSS JOIN submissions s ON s.id = e.submission CROSS JOIN users u ON u.id = e.user
WHERE +e.kind = 'change';

CREATE VIEW rejudges AS
SELECT e.id, e.at, u.name, e.data,
    (SELECT count(*) FROM submissions WHERE rejudge = e.id AND verdict = '') AS pending,
    (SELECT count(*) FROM events WHERE cause = e.id) AS changed
FROM events e CROSS JOIN users u ON u.id = e.user
WHERE e.kind = 'rejudge';
