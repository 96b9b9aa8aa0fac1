export const imports = `
  -- What other tools' models suggested. Unlike Assay's own suggestions, these cannot be worked out again.
  CREATE TABLE imported_suggestions (
    document INTEGER NOT NULL REFERENCES documents ON DELETE CASCADE,
    source TEXT NOT NULL,
    batch INTEGER NOT NULL REFERENCES batches,
    suggestion TEXT NOT NULL,
    UNIQUE (document, source)
  ) STRICT;
`;
