// Narrow reads of documents, for callers that do not need a whole `StoredSubject`.
import type { Connection } from './connection.ts';

export function hasSubjects(project: Connection): boolean {
  return Boolean(project.value('SELECT 1 FROM subjects'));
}

export function countSubjectsAfter(project: Connection, afterRow: number): number {
  return project.value<number>('SELECT count(*) FROM subjects WHERE row > ?', afterRow)!;
}

/** Returns 0 if the project has no documents. */
export function readLastSubjectRow(project: Connection): number {
  return project.value<number>('SELECT max(row) FROM subjects') ?? 0;
}

export function readSubjectId(project: Connection, row: number): string | undefined {
  return project.value('SELECT id FROM subjects WHERE row = ?', row);
}

export function readSubjectText(project: Connection, row: number): string | undefined {
  return project.value('SELECT text FROM subject_texts WHERE subject = ?', row);
}

export function readSubjectContent(
  project: Connection,
  row: number,
): { text: string; date: string | null; metadata: Record<string, unknown> } | undefined {
  const stored = project.get<{ text: string; date: string | null; metadata: string | null }>(
    'SELECT text, date, metadata FROM subjects JOIN subject_texts ON subject = row WHERE row = ?',
    row,
  );
  return stored && { ...stored, metadata: JSON.parse(stored.metadata ?? '{}') };
}

/** Ignores documents above `lastRow`. */
export function findTextById(project: Connection, id: string, lastRow: number): string | undefined {
  return project.value(
    'SELECT text FROM subjects JOIN subject_texts ON subject = row WHERE id = ? AND row <= ?',
    id,
    lastRow,
  );
}

export function findRowByIdAndHash(project: Connection, id: string, textHash: number): number | undefined {
  return project.value('SELECT row FROM subjects WHERE id = ? AND text_hash = ?', id, textHash);
}

/** In row order. */
export function listTextHashes(project: Connection): { row: number; hash: number }[] {
  return project.all('SELECT row, text_hash AS hash FROM subjects ORDER BY row');
}

/** The text hashes of the documents that have a sketch, in row order. */
export function listSketchedTextHashes(project: Connection): number[] {
  return project.values('SELECT text_hash FROM sketches JOIN subjects ON row = subject ORDER BY subject');
}

/** `firstRow` and `lastRow` are inclusive. */
export function listSubjectIdentities(
  project: Connection,
  firstRow: number,
  lastRow: number,
): { row: number; id: string; textHash: number }[] {
  return project.all(
    'SELECT row, id, text_hash AS textHash FROM subjects WHERE row BETWEEN ? AND ?',
    firstRow,
    lastRow,
  );
}
