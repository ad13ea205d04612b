-- Each contest's CLICS event feed, in order. Rows are only added, so a token stays valid.
CREATE TABLE feed (
    id       INTEGER PRIMARY KEY,
    contest  TEXT NOT NULL,
    token    TEXT NOT NULL,
    type     TEXT NOT NULL,
    object   TEXT NOT NULL,
    -- '' for everyone, 'jury', or 'team ID' for the jury and that team.
    audience TEXT NOT NULL,
    -- JSON, or NULL for a deletion. The jury gets for_jury instead, where there is one.
    data     BLOB,
    for_jury BLOB
) STRICT;
CREATE INDEX feed_by_contest ON feed (contest);
