export const models = `
  CREATE TABLE models (
    row INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL UNIQUE,
    active INTEGER NOT NULL,
    -- What screens show, with this project's label ids in the order of the model's classes.
    card TEXT NOT NULL
  ) STRICT;
  CREATE UNIQUE INDEX one_active_model ON models (active) WHERE active;

  -- Apart from models, so that listing and switching them touch few pages.
  CREATE TABLE model_files (
    model INTEGER PRIMARY KEY REFERENCES models ON DELETE CASCADE,
    bytes BLOB NOT NULL
  ) STRICT;

  -- What each model learned from. Hashes, because a frozen model's documents may be imported here later, or never.
  CREATE TABLE model_texts (
    model INTEGER NOT NULL REFERENCES models ON DELETE CASCADE,
    text_hash INTEGER NOT NULL,
    -- 0 where it had the text without a person's answer.
    gold INTEGER NOT NULL,
    PRIMARY KEY (model, text_hash)
  ) STRICT, WITHOUT ROWID;

  -- At most one row: the training job that runs after every so many new decisions.
  CREATE TABLE retraining (
    request TEXT NOT NULL,
    every INTEGER NOT NULL,
    last_decision INTEGER NOT NULL,
    report TEXT NOT NULL
  ) STRICT;

  -- The latest result of tune, and of compare.
  CREATE TABLE studies (kind TEXT PRIMARY KEY, result TEXT NOT NULL) STRICT;
`;
