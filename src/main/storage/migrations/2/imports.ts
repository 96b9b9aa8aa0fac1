export const imports = `
  -- A batch's references to documents that were already present. The batch that added a document is documents.batch.
  CREATE TABLE batch_references (
    batch INTEGER NOT NULL REFERENCES batches,
    subject INTEGER NOT NULL REFERENCES subjects ON DELETE CASCADE,
    -- The ids of the decisions, and the sources of the suggestions, that the batch's files repeated.
    decisions TEXT NOT NULL DEFAULT '[]',
    suggestions TEXT NOT NULL DEFAULT '[]',
    -- What the batch's files give. They replace the subject's values when it moves to this batch.
    patient TEXT,
    date TEXT,
    metadata TEXT,
    PRIMARY KEY (subject, batch)
  ) STRICT, WITHOUT ROWID;
  CREATE INDEX batch_references_by_batch ON batch_references (batch);

  -- Format 1 shows that a batch contained an existing document only where it added a decision or a suggestion.
  INSERT INTO batch_references (batch, subject)
    SELECT added.batch, added.subject
    FROM (SELECT batch, subject FROM decisions WHERE batch IS NOT NULL
      UNION SELECT batch, subject FROM imported_suggestions) added
    JOIN subjects s ON s.row = added.subject JOIN batches b ON b.row = added.batch
    WHERE added.batch <> s.batch AND b.withdrawal IS NULL;

  -- 0 for a batch of format 1, whose references are therefore incomplete.
  ALTER TABLE batches ADD COLUMN has_all_references INTEGER NOT NULL DEFAULT 1;
  UPDATE batches SET has_all_references = 0;

  -- A MinHash sketch of each text (nlp/sketch.ts). Those of format 1 are computed when the project is next opened.
  CREATE TABLE sketches (
    subject INTEGER PRIMARY KEY REFERENCES subjects ON DELETE CASCADE,
    sketch BLOB NOT NULL CHECK (length(sketch) = 256)
  ) STRICT;

  -- One row: documents up to this row have been searched for near duplicates.
  CREATE TABLE near_duplicate_search (last_subject INTEGER NOT NULL) STRICT;
  INSERT INTO near_duplicate_search VALUES (0);

  -- At most one row: the process that is importing or withdrawing, and since when (Unix time in milliseconds).
  CREATE TABLE import_lock (pid INTEGER NOT NULL, acquired_at INTEGER NOT NULL) STRICT;
`;
