/**
 * Rename and remove, retried while another process has the file open. On Windows, virus scanners and indexers open
 * every new file for a moment, and these calls fail meanwhile with EPERM, EBUSY or EACCES.
 */
import { renameSync, rmSync } from 'node:fs';
import { rename, rm, rmdir } from 'node:fs/promises';
import { retryifyAsync, retryifySync } from 'stubborn-utils';

const LOCK_ERROR_CODES = new Set(['EPERM', 'EBUSY', 'EACCES']);
const RETRY_POLICY = {
  isRetriable: (error: unknown) => LOCK_ERROR_CODES.has((error as NodeJS.ErrnoException).code ?? ''),
};
export const RETRY_TIMEOUT_MS = 5000;
const RETRY_SCHEDULE = { timeout: RETRY_TIMEOUT_MS, interval: 100 };

interface RemoveOptions {
  /** Required to remove a directory, which is removed with its contents. */
  recursive?: boolean;
}

function retryOperation(operation: () => Promise<void>): Promise<void> {
  return retryifyAsync(operation, RETRY_POLICY)(RETRY_SCHEDULE)();
}

function retryOperationSync(operation: () => void): void {
  retryifySync(operation, RETRY_POLICY)(RETRY_SCHEDULE)();
}

/** Replaces `target` if it is an existing file. */
export function renamePath(source: string, target: string): Promise<void> {
  return retryOperation(() => rename(source, target));
}

export function renamePathSync(source: string, target: string): void {
  retryOperationSync(() => renameSync(source, target));
}

/** Succeeds if `path` does not exist. */
export function removePath(path: string, { recursive = false }: RemoveOptions = {}): Promise<void> {
  return retryOperation(() => rm(path, { recursive, force: true }));
}

export function removePathSync(path: string, { recursive = false }: RemoveOptions = {}): void {
  retryOperationSync(() => rmSync(path, { recursive, force: true }));
}

/** Fails with ENOTEMPTY if the directory at `path` has entries. */
export function removeEmptyDirectory(path: string): Promise<void> {
  return retryOperation(() => rmdir(path));
}
