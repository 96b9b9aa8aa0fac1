// Each process records its running jobs in the cache, so that `assay status` can list those of the window.
import { isProcessRunning } from '../processes.ts';
import { type Cache, writeCacheEntry, deleteCacheEntry, readJobEntries } from '../storage/cache.ts';
import type { Connection } from '../storage/connection.ts';
import { listUnfinishedBatches } from '../storage/batch-lookups.ts';

export function publishJobs(cache: Cache, titles: string[]): void {
  const key = `jobs ${process.pid}`;
  if (titles.length) writeCacheEntry(cache, key, JSON.stringify(titles));
  else deleteCacheEntry(cache, key);
}

export function listPublishedJobs(project: Connection): string[] {
  return readJobEntries(project).flatMap(({ pid, titles }): string[] =>
    isProcessRunning(Number(pid)) ? JSON.parse(titles) : [],
  );
}

/** Whether any live process is importing or withdrawing a batch. */
export function isImporting(project: Connection): boolean {
  return listUnfinishedBatches(project).some(({ pid }) => isProcessRunning(pid));
}
