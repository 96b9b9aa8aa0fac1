export const documents = `
  CREATE TABLE project (
    id TEXT NOT NULL,
    template TEXT NOT NULL,
    kind TEXT NOT NULL,
    created_at TEXT NOT NULL,
    -- Keys the pseudonyms of exports. It is never shown or exported.
    secret BLOB NOT NULL
  ) STRICT;

  CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL) STRICT;

  CREATE TABLE labels (
    position INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    name TEXT NOT NULL,
    codes TEXT NOT NULL,
    phrases TEXT NOT NULL
  ) STRICT;

  CREATE TABLE batches (
    row INTEGER PRIMARY KEY AUTOINCREMENT,
    id TEXT NOT NULL UNIQUE,
    name TEXT NOT NULL,
    imported_at TEXT NOT NULL,
    -- Kept up to date, since every screen asks and counting is slow.
    documents INTEGER NOT NULL DEFAULT 0,
    -- Set while the import runs: documents drawn below it may yet join the blind sample.
    withhold_below REAL,
    -- Set once the batch is being taken out again: its import stopped half-way, or somebody withdrew it.
    withdrawal TEXT CHECK (withdrawal IN ('stopped', 'withdrawn')),
    -- The process that is filling or emptying the batch. If it has died, the next one to open the project tidies up.
    process INTEGER,
    -- The ids of the labels that the batch added to the project.
    labels TEXT NOT NULL DEFAULT '[]'
  ) STRICT;

  CREATE TABLE documents (
    row INTEGER PRIMARY KEY AUTOINCREMENT,
    id TEXT NOT NULL UNIQUE,
    batch INTEGER NOT NULL REFERENCES batches,
    patient TEXT,
    date TEXT,
    text_hash INTEGER NOT NULL,
    -- The seeded hash, in [0, 1), of the patient or else the text.
    draw REAL NOT NULL,
    -- The first row among documents linked by patient or text, or NULL for a document that stands alone.
    group_row INTEGER,
    blind INTEGER NOT NULL DEFAULT 0
  ) STRICT;
  CREATE INDEX documents_by_batch ON documents (batch);
  CREATE INDEX documents_by_text ON documents (text_hash);
  CREATE INDEX documents_by_patient ON documents (patient) WHERE patient IS NOT NULL;
  CREATE INDEX documents_by_group ON documents (group_row) WHERE group_row IS NOT NULL;
  CREATE INDEX documents_by_date ON documents (date) WHERE date IS NOT NULL;
  CREATE INDEX blind_documents ON documents (draw) WHERE blind;
  CREATE TRIGGER documents_leave_their_batch AFTER DELETE ON documents
    BEGIN UPDATE batches SET documents = documents - 1 WHERE row = old.batch; END;

  -- Apart from documents, so that counting and filtering read few pages.
  CREATE TABLE texts (
    document INTEGER PRIMARY KEY REFERENCES documents ON DELETE CASCADE,
    metadata TEXT,
    text TEXT NOT NULL
  ) STRICT;
  CREATE TRIGGER texts_never_change BEFORE UPDATE OF text ON texts
    BEGIN SELECT raise(ABORT, 'A document''s text never changes.'); END;
`;
