export const decisions = `
  CREATE TABLE decisions (
    row INTEGER PRIMARY KEY AUTOINCREMENT,
    id TEXT NOT NULL,
    document INTEGER NOT NULL REFERENCES documents ON DELETE CASCADE,
    person TEXT NOT NULL COLLATE NOCASE,
    kind TEXT NOT NULL,
    supersedes TEXT,
    answer TEXT NOT NULL,
    comment TEXT NOT NULL,
    seconds REAL,
    -- The source and labels of the suggestion that was on screen.
    shown TEXT,
    -- The import that brought the decision, or NULL for one made in Assay.
    batch INTEGER REFERENCES batches,
    decided_at TEXT NOT NULL,
    -- The labels that would have been suggested, where the suggestion was hidden.
    unseen TEXT,
    -- The ids of the decisions that this one rules on.
    settles TEXT,
    informed INTEGER NOT NULL DEFAULT 0,
    guideline INTEGER,
    -- Random ids in an index of their own would make every import and merge write all over the file.
    UNIQUE (document, id)
  ) STRICT;
  CREATE INDEX decisions_by_batch ON decisions (batch) WHERE batch IS NOT NULL;
  CREATE TRIGGER decisions_never_change BEFORE UPDATE ON decisions
    BEGIN SELECT raise(ABORT, 'Decisions are append-only.'); END;

  CREATE TABLE drafts (
    row INTEGER PRIMARY KEY,
    document INTEGER NOT NULL REFERENCES documents ON DELETE CASCADE,
    person TEXT NOT NULL COLLATE NOCASE,
    basis TEXT NOT NULL,
    draft TEXT NOT NULL CHECK (json_valid(draft)),
    UNIQUE (document, person, basis)
  ) STRICT;

  -- The tables below are derived from decisions, in the transaction that adds one.
  CREATE TABLE standing (
    document INTEGER NOT NULL REFERENCES documents ON DELETE CASCADE,
    person TEXT NOT NULL COLLATE NOCASE,
    decision INTEGER NOT NULL,
    PRIMARY KEY (document, person, decision)
  ) STRICT, WITHOUT ROWID;

  CREATE TABLE outcomes (
    document INTEGER PRIMARY KEY REFERENCES documents ON DELETE CASCADE,
    state TEXT NOT NULL,
    -- The gold answer and how it came about, or NULL in any other state.
    answer TEXT,
    provenance TEXT
  ) STRICT;
  CREATE INDEX outcomes_by_state ON outcomes (state);

  -- Where two or more people answered independently: a list of [person, labels].
  CREATE TABLE ratings (
    document INTEGER PRIMARY KEY REFERENCES documents ON DELETE CASCADE,
    answers TEXT NOT NULL,
    -- Whether two or more of them had a suggestion on screen.
    prompted INTEGER NOT NULL
  ) STRICT;
`;
