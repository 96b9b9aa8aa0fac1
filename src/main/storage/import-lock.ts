// The `import_lock` table. Timestamps are milliseconds since the epoch.
import type { Connection, WritingConnection } from './connection.ts';

/** The ids of other processes that acquired the lock after `since`. */
export function listOtherLockOwners(project: Connection, since: number): number[] {
  return project.values('SELECT pid FROM import_lock WHERE pid <> ? AND acquired_at > ?', process.pid, since);
}

export function readLockTimestamp(project: Connection): number | undefined {
  return project.value('SELECT acquired_at FROM import_lock');
}

/** Replaces any existing lock with one for this process. Call it in a transaction. */
export function writeOwnLock(project: WritingConnection): void {
  project.run('DELETE FROM import_lock');
  project.run('INSERT INTO import_lock VALUES (?, ?)', process.pid, Date.now());
}

export function deleteOwnLock(project: WritingConnection): void {
  project.run('DELETE FROM import_lock WHERE pid = ?', process.pid);
}

export function deleteLockByTimestamp(project: WritingConnection, acquiredAt: number): void {
  project.run('DELETE FROM import_lock WHERE acquired_at = ?', acquiredAt);
}
