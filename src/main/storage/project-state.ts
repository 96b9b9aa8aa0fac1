import type { Connection, WritingConnection } from './connection.ts';

/** An ISO 8601 timestamp. */
export function readCreationTime(project: Connection): string {
  return project.value<string>('SELECT created_at FROM project')!;
}

/** Changes whenever another connection commits to the project. */
export function readDataVersion(project: Connection): number {
  return project.value<number>('PRAGMA main.data_version')!;
}

/** The number of rows that this connection has inserted, updated or deleted since it was opened. */
export function countChangedRows(project: Connection): number {
  return project.value<number>('SELECT total_changes()')!;
}

/** Makes the next wipe cover every removal again. */
export function markRemovalsUnwiped(project: WritingConnection): void {
  project.run('UPDATE removals SET wiped = 0');
}
