import type { Connection } from './connection.ts';

export function readBatchName(project: Connection, batch: number): string | undefined {
  return project.value('SELECT name FROM batches WHERE row = ?', batch);
}

/** Returns the batches that process `pid` is importing or withdrawing, or was when it was killed. */
export function listUnfinishedBatches(project: Connection): { row: number; pid: number }[] {
  return project.all('SELECT row, pid FROM batches WHERE pid IS NOT NULL');
}

/** Whether any import has not drawn its blind sample yet. */
export function hasPendingBlindSample(project: Connection): boolean {
  return Boolean(project.value('SELECT 1 FROM batches WHERE withhold_below NOT NULL'));
}

const DOCUMENT_FILTERS = { any: 'true', withPatient: 'patient IS NOT NULL', blind: 'blind' };

export function hasBatchDocument(
  project: Connection,
  batch: number | null,
  filter: keyof typeof DOCUMENT_FILTERS,
): boolean {
  return Boolean(project.value(`SELECT 1 FROM subjects WHERE batch = ? AND ${DOCUMENT_FILTERS[filter]}`, batch));
}
