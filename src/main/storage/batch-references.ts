// A document belongs to the batch that added it. Later batches that contain it too reference it, and what they
// reference survives the withdrawal of the first.
import type { Connection, WritingConnection } from './connection.ts';

/** The data in a batch's files for a document that was already in the project. */
export interface BatchReference {
  document: number;
  /** Ids of existing decisions that the files repeat. */
  decisionIds: string[];
  /** Sources of existing suggestions that the files repeat. */
  suggestionSources: string[];
  patient?: string | null;
  date?: string | null;
  /** Absent if the files give no text, or the subject has several documents. */
  metadata?: Record<string, string>;
}

/** SQL: the references `r` of batches that have not been withdrawn. */
const ACTIVE_REFERENCES = 'batch_references r JOIN batches b ON b.row = r.batch AND b.withdrawal IS NULL';

/** SQL, on `decisions c`: it was imported, and every batch that contained it has been withdrawn. */
export const DECISION_WITHDRAWN = `(EXISTS (SELECT 1 FROM batches WHERE row = c.batch AND withdrawal IS NOT NULL)
  AND NOT EXISTS (SELECT 1 FROM ${ACTIVE_REFERENCES}, json_each(r.decisions) repeated
    WHERE r.subject = c.subject AND repeated.value = c.id))`;

export function isDecisionWithdrawn(project: Connection, decisionRow: number): boolean {
  return Boolean(project.value(`SELECT ${DECISION_WITHDRAWN} FROM decisions c WHERE c.row = ?`, decisionRow));
}

export function addBatchReferences(project: WritingConnection, batch: number, references: BatchReference[]): void {
  for (const { document, decisionIds, suggestionSources, patient = null, date = null, metadata } of references) {
    project.run(
      `INSERT OR IGNORE INTO batch_references (batch, subject, decisions, suggestions, patient, date, metadata)
       SELECT :batch, row, :decisions, :suggestions, :patient, :date, :metadata
       FROM subjects WHERE row = :document AND batch <> :batch`,
      {
        batch,
        document,
        patient,
        date,
        metadata: metadata ? JSON.stringify(metadata) : null,
        decisions: JSON.stringify(decisionIds),
        suggestions: JSON.stringify(suggestionSources),
      },
    );
  }
}

/** Moves the subject `row` to the batch `target`, and gives it the patient, date and metadata of that batch's files. */
function moveSubject(project: WritingConnection, row: number, target: number): void {
  project.run(
    `UPDATE subjects SET batch = r.batch, patient = coalesce(r.patient, subjects.patient), date = coalesce(r.date, subjects.date)
     FROM batch_references r WHERE r.subject = :row AND r.batch = :target AND subjects.row = :row`,
    { row, target },
  );
  project.run(
    `UPDATE documents SET metadata = nullif(r.metadata, '{}') FROM batch_references r
     WHERE r.subject = :row AND r.batch = :target AND r.metadata IS NOT NULL AND documents.subject = :row`,
    { row, target },
  );
}

/** Returns the names of the later format 1 batches that may contain documents of `batch` without a reference. */
export function listUnrecordedOverlaps(project: Connection, batch: number): string[] {
  return project.values<string>(
    `SELECT later.name FROM batches b JOIN batches later ON later.row > b.row
     WHERE b.row = ? AND b.subject_count AND NOT later.has_all_references AND later.withdrawal IS NULL ORDER BY later.row`,
    batch,
  );
}

/**
 * Moves each of `documentRows` that another batch references from `batch` to the earliest such batch. Returns the rows
 * that moved.
 */
export function transferDocuments(project: WritingConnection, batch: number, documentRows: number[]): number[] {
  const transfers = project.all<{ document: number; target: number }>(
    `SELECT r.subject AS document, min(r.batch) AS target FROM ${ACTIVE_REFERENCES}
     WHERE r.subject IN (SELECT value FROM json_each(?)) GROUP BY r.subject`,
    JSON.stringify(documentRows),
  );
  for (const { document, target } of transfers) moveSubject(project, document, target);
  for (const [target, { length }] of Map.groupBy(transfers, (transfer) => transfer.target)) {
    project.run('UPDATE batches SET subject_count = subject_count - ? WHERE row = ?', length, batch);
    // The target also inherits the labels that `batch` added, so that withdrawing both removes them.
    project.run(
      `UPDATE batches SET subject_count = subject_count + :length, labels = (SELECT json_group_array(DISTINCT label.value)
         FROM batches source, json_each(source.labels) label WHERE source.row IN (:batch, :target))
       WHERE row = :target`,
      { length, batch, target },
    );
  }
  return transfers.map(({ document }) => document);
}

/** Moves each imported suggestion of `batch` that another batch repeats to the earliest such batch. */
export function transferSuggestions(project: WritingConnection, batch: number): void {
  project.run(
    `UPDATE imported_suggestions AS i SET batch = coalesce((
       SELECT min(r.batch) FROM ${ACTIVE_REFERENCES}, json_each(r.suggestions) repeated
       WHERE r.subject = i.subject AND repeated.value = i.source), i.batch)
     WHERE i.batch = ?`,
    batch,
  );
}
