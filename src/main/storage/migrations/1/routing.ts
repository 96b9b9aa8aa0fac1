export const routing = `
  CREATE TABLE routings (
    row INTEGER PRIMARY KEY AUTOINCREMENT,
    -- What the person was shown and accepted: the model, the rule, its threshold and the expected errors.
    preview TEXT NOT NULL,
    person TEXT NOT NULL,
    routed_at TEXT NOT NULL,
    undone_at TEXT
  ) STRICT;

  -- A model's labels. They are kept apart from decisions, so they cannot become gold or training data.
  CREATE TABLE routed (
    document INTEGER PRIMARY KEY REFERENCES documents ON DELETE CASCADE,
    routing INTEGER NOT NULL REFERENCES routings,
    labels TEXT NOT NULL,
    probability REAL NOT NULL
  ) STRICT;
  CREATE INDEX routed_by_routing ON routed (routing);
`;
