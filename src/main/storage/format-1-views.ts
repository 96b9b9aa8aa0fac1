import type { Connection } from './connection.ts';

/** Temporary views take precedence over the file's tables of the same name, and are not written to the file. */
const VIEWS = `
  CREATE TEMP VIEW subjects AS SELECT row, id, batch, patient, text_hash FROM main.documents;
  CREATE TEMP VIEW subject_texts AS SELECT document AS subject, metadata, text FROM main.texts;
  CREATE TEMP VIEW decisions AS SELECT row, id, document AS subject, kind, batch FROM main.decisions;
  CREATE TEMP VIEW current_decisions AS SELECT document AS subject, person AS annotator, decision FROM main.standing;
  CREATE TEMP VIEW removals AS SELECT rowid, id, person AS annotator, reason, removed_at, wiped,
    NULL AS text_hash, NULL AS fingerprints FROM main.removals;
`;

/** Lets the queries that inspect backups and other copies read the format 1 `file` without migrating it. */
export function createFormat1Views(file: Connection): void {
  file.database.exec(`PRAGMA query_only = OFF; ${VIEWS} PRAGMA query_only = ON;`);
}
