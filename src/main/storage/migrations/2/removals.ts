export const removals = `
  -- Keeps the text out under any id. NULL if another document kept the same text, or the removal is from format 1.
  ALTER TABLE removals ADD COLUMN text_hash INTEGER;
  -- JSON hashes that find quotes of the text in the backups. NULL once they have been wiped.
  ALTER TABLE removals ADD COLUMN fingerprints TEXT;

  -- Withdrawn batches whose bytes may still be in the project file or its cache.
  CREATE TABLE unwiped_batches (batch INTEGER PRIMARY KEY) STRICT;
  INSERT INTO unwiped_batches SELECT row FROM batches WHERE withdrawal = 'withdrawn';

  -- Files that Assay wrote outside the project. The path of a stream is empty.
  CREATE TABLE outputs (
    path TEXT NOT NULL,
    kind TEXT NOT NULL,
    written_at TEXT NOT NULL,
    -- The text hashes of its documents, as 64-bit floats.
    text_hashes BLOB NOT NULL,
    PRIMARY KEY (path, kind)
  ) STRICT;
`;
