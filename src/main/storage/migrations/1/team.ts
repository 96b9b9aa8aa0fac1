export const team = `
  CREATE TABLE guidelines (
    version INTEGER PRIMARY KEY,
    general TEXT NOT NULL,
    labels TEXT NOT NULL,
    person TEXT NOT NULL,
    saved_at TEXT NOT NULL
  ) STRICT;

  -- It has a row only in a project that was opened from a work package.
  CREATE TABLE package (
    person TEXT NOT NULL,
    -- Opens with the package's passphrase, or NULL if it had none.
    lock BLOB
  ) STRICT;

  -- Whose work package holds the document.
  CREATE TABLE assignments (
    document INTEGER NOT NULL REFERENCES documents ON DELETE CASCADE,
    person TEXT NOT NULL COLLATE NOCASE,
    -- The lead no longer waits for this answer. The row stays, because the person still has the text.
    recalled INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (document, person)
  ) STRICT, WITHOUT ROWID;

  -- A label that was added in another copy, and had the name of one of this project's.
  CREATE TABLE label_aliases (alias TEXT PRIMARY KEY, label TEXT NOT NULL) STRICT;

  -- Who has been shown the others' answers, in adjudication.
  CREATE TABLE reveals (
    document INTEGER NOT NULL REFERENCES documents ON DELETE CASCADE,
    person TEXT NOT NULL COLLATE NOCASE,
    PRIMARY KEY (document, person)
  ) STRICT, WITHOUT ROWID;

  CREATE TABLE releases (
    row INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL UNIQUE COLLATE NOCASE,
    person TEXT NOT NULL,
    released_at TEXT NOT NULL,
    -- What the datasheet says, as it stood then. NULL until every document has been written.
    facts TEXT,
    superseded_at TEXT
  ) STRICT;

  CREATE TABLE released (
    release INTEGER NOT NULL REFERENCES releases ON DELETE CASCADE,
    document INTEGER NOT NULL REFERENCES documents ON DELETE CASCADE,
    answer TEXT NOT NULL,
    provenance TEXT NOT NULL,
    split TEXT NOT NULL,
    PRIMARY KEY (release, document)
  ) STRICT, WITHOUT ROWID;
  CREATE INDEX released_by_document ON released (document);
  CREATE TRIGGER releases_are_superseded AFTER DELETE ON released BEGIN
    UPDATE releases SET superseded_at = strftime('%FT%R:%fZ') WHERE row = old.release AND superseded_at IS NULL;
  END;

  CREATE TABLE removals (
    id TEXT PRIMARY KEY,
    person TEXT NOT NULL,
    reason TEXT NOT NULL,
    removed_at TEXT NOT NULL,
    -- Set once the file and its cache have been rewritten without the document.
    wiped INTEGER NOT NULL DEFAULT 0
  ) STRICT;
`;
