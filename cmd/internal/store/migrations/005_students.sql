-- The users who came from a roster.
CREATE TABLE students (
    user       INTEGER PRIMARY KEY REFERENCES users,
    -- The login, address, number or name that finds them in a roster, in the form of name_key.
    roster_key TEXT NOT NULL,
    name       TEXT NOT NULL,
    -- Their id in the course system, or ''.
    course_id  TEXT NOT NULL,
    -- The hash of the code with which they set a password, until it is used, and when it was made.
    code       BLOB UNIQUE,
    invited    INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX students_by_key ON students (roster_key);

-- A password that is set or reset in any way voids the code.
CREATE TRIGGER passwords_void_codes AFTER UPDATE OF password ON users
BEGIN
    UPDATE students SET code = NULL WHERE user = old.id;
END;
