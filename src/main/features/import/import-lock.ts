// An import validates ids and labels against the project before it writes, so imports and withdrawals run one at a time.
import { uptime } from 'node:os';
import { setTimeout } from 'node:timers/promises';
import { isProcessRunning } from '../../processes.ts';
import type { Project } from '../../storage/file.ts';
import {
  listOtherLockOwners,
  writeOwnLock,
  readLockTimestamp,
  deleteLockByTimestamp,
  deleteOwnLock,
} from '../../storage/import-lock.ts';
import type { Job } from '../../workers/job-registry.ts';

const POLL_INTERVAL_MS = 100;

/** The projects whose lock this process holds. */
const lockedProjects = new WeakSet<Project>();

/** A lock from before the last boot is stale, even if another program has reused its process id. */
function isLockedByOtherProcess(project: Project): boolean {
  const bootTime = Date.now() - uptime() * 1000;
  return listOtherLockOwners(project, bootTime).some(isProcessRunning);
}

function tryAcquireLock(project: Project): boolean {
  if (lockedProjects.has(project) || isLockedByOtherProcess(project)) return false;
  const isAcquired = project.transaction(() => {
    if (isLockedByOtherProcess(project)) return false;
    writeOwnLock(project);
    return true;
  });
  if (isAcquired) lockedProjects.add(project);
  return isAcquired;
}

/** Deletes a lock that was left by a killed process, or copied into a backup that has been restored. */
export function clearStaleLock(project: Project): void {
  const acquiredAt = readLockTimestamp(project);
  if (acquiredAt === undefined || lockedProjects.has(project) || isLockedByOtherProcess(project)) return;
  deleteLockByTimestamp(project, acquiredAt);
}

/** Waits until no other import or withdrawal is running in any process, then runs `work`. Cancelling `job` ends the wait. */
export async function withImportLock<Result>(project: Project, job: Job, work: () => Promise<Result>): Promise<Result> {
  while (!tryAcquireLock(project)) {
    job.progress({ step: 'Waiting for another import or withdrawal' });
    await setTimeout(POLL_INTERVAL_MS);
    job.signal.throwIfAborted();
  }
  try {
    return await work();
  } finally {
    lockedProjects.delete(project);
    try {
      deleteOwnLock(project);
    } catch {
      // A full disk must not hide the result of `work`. The row is stale to this process now, and to others once it exits.
    }
  }
}
