const RENAMED_TABLES = {
  documents: 'subjects',
  standing: 'current_decisions',
  reveals: 'revealed_answers',
  routed: 'routed_labels',
  released: 'released_answers',
  package: 'package_origin',
};

/** Each is a table, by its new name, with the old and the new name of a column. */
const RENAMED_COLUMNS = [
  ...[
    ...['decisions', 'drafts', 'current_decisions', 'outcomes', 'ratings', 'imported_suggestions', 'routed_labels'],
    ...['assignments', 'revealed_answers', 'released_answers'],
  ].map((table) => [table, 'document', 'subject']),
  ...[
    ...['decisions', 'drafts', 'current_decisions', 'routings', 'guidelines', 'package_origin', 'assignments'],
    ...['revealed_answers', 'releases', 'removals'],
  ].map((table) => [table, 'person', 'annotator']),
  ['subjects', 'draw', 'sampling_key'],
  ['batches', 'documents', 'subject_count'],
  ['batches', 'process', 'pid'],
  ['decisions', 'shown', 'shown_suggestion'],
  ['decisions', 'unseen', 'hidden_labels'],
  ['decisions', 'settles', 'resolved_ids'],
  ['decisions', 'informed', 'saw_other_answers'],
  ['package_origin', 'lock', 'passphrase_verifier'],
];

// Each document of format 1 becomes a subject with the same row and id, and one document that holds its text.
export const subjects = `
  DROP TRIGGER documents_leave_their_batch;
  ${Object.entries(RENAMED_TABLES)
    .map(([oldName, newName]) => `ALTER TABLE ${oldName} RENAME TO ${newName};`)
    .join('')}
  ${RENAMED_COLUMNS.map(([table, oldName, newName]) => `ALTER TABLE ${table} RENAME ${oldName} TO ${newName};`).join('')}

  DROP INDEX documents_by_batch;
  DROP INDEX documents_by_text;
  DROP INDEX documents_by_patient;
  DROP INDEX documents_by_group;
  DROP INDEX documents_by_date;
  DROP INDEX blind_documents;
  CREATE INDEX subjects_by_batch ON subjects (batch);
  CREATE INDEX subjects_by_text ON subjects (text_hash);
  CREATE INDEX subjects_by_patient ON subjects (patient) WHERE patient IS NOT NULL;
  CREATE INDEX subjects_by_group ON subjects (group_row) WHERE group_row IS NOT NULL;
  CREATE INDEX subjects_by_date ON subjects (date) WHERE date IS NOT NULL;
  CREATE INDEX blind_subjects ON subjects (sampling_key) WHERE blind;
  CREATE TRIGGER update_subject_count AFTER DELETE ON subjects
    BEGIN UPDATE batches SET subject_count = subject_count - 1 WHERE row = old.batch; END;

  CREATE TABLE documents (
    subject INTEGER NOT NULL REFERENCES subjects ON DELETE CASCADE,
    -- From 0, in reading order.
    position INTEGER NOT NULL,
    -- These three are NULL where the document is the subject itself.
    id TEXT,
    date TEXT,
    -- What precedes the document in the subject's text. It is stored, so that no later version can shift offsets.
    heading TEXT,
    metadata TEXT,
    text TEXT NOT NULL,
    UNIQUE (subject, position)
  ) STRICT;
  INSERT INTO documents (subject, position, metadata, text) SELECT document, 0, metadata, text FROM texts;
  DROP TABLE texts;
  CREATE INDEX documents_by_id ON documents (id) WHERE id IS NOT NULL;
  CREATE TRIGGER documents_never_change BEFORE UPDATE OF subject, position, id, date, heading, text ON documents
    BEGIN SELECT raise(ABORT, 'A document''s text never changes.'); END;

  -- One row a subject. Joined metadata may repeat a key, and JSON.parse keeps the last value.
  CREATE VIEW subject_texts AS SELECT subject,
    iif(heading IS NULL, metadata, (SELECT json_group_object(field.key, field.value ORDER BY part.position)
      FROM documents part, json_each(part.metadata) field WHERE part.subject = head.subject)) AS metadata,
    iif(heading IS NULL, text, (SELECT group_concat(part.heading || part.text, '' ORDER BY part.position)
      FROM documents part WHERE part.subject = head.subject)) AS text
  FROM documents head WHERE position = 0;
`;
