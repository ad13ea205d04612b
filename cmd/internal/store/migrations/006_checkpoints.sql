-- A submission whose verdict was recorded before all its cases had run. The row goes when
-- they have, or when a rejudge begins.
CREATE TABLE checkpoints (
    submission INTEGER PRIMARY KEY REFERENCES submissions,
    -- The Checkpoint of its result, which has a version of its own.
    checkpoint BLOB NOT NULL
) STRICT;
CREATE TRIGGER rejudges_void_checkpoints AFTER UPDATE OF attempt ON submissions
BEGIN
    DELETE FROM checkpoints WHERE submission = old.id;
END;
