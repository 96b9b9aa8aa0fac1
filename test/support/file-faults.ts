import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { onTestFinished, vi } from 'vitest';
import { RETRY_TIMEOUT_MS } from '../../src/main/file-operations.ts';

/** The functions of `node:fs/promises` behind each operation. Their `Sync` twins in `node:fs` fail too. */
const FUNCTION_NAMES = {
  rename: ['rename'],
  remove: ['rm', 'rmdir', 'unlink'],
  write: ['writeFile', 'appendFile', 'copyFile'],
  read: ['readFile'],
  mkdir: ['mkdir'],
};

const activeFaults = new Set();

function throwIfFaulty(operation, paths) {
  for (const fault of activeFaults) {
    const { code, path: pattern, times } = fault;
    const path = paths.find((candidate) => typeof candidate === 'string' && pattern.test(candidate));
    if (fault.operation !== operation || !path || fault.failureCount >= times) continue;
    fault.failureCount++;
    const isRetried = ['rename', 'remove'].includes(operation) && ['EPERM', 'EBUSY', 'EACCES'].includes(code);
    if (isRetried && times === Infinity) expireRetryTimeout();
    throw Object.assign(new Error(`${code}: injected fault, ${operation} '${path}'`), { code, path });
  }
}

/** The retry loop reads the clock after each failure. Skewing that one reading ends the loop without waiting. */
function expireRetryTimeout() {
  const expiredTime = new Date().getTime() + RETRY_TIMEOUT_MS;
  vi.spyOn(Date, 'now').mockReturnValueOnce(expiredTime);
}

for (const [operation, names] of Object.entries(FUNCTION_NAMES)) {
  for (const name of names) {
    const pathCount = ['rename', 'copyFile'].includes(name) ? 2 : 1;
    const [runAsync, runSync] = [fs.promises[name], fs[`${name}Sync`]];
    fs.promises[name] = async (...args) => {
      throwIfFaulty(operation, args.slice(0, pathCount));
      return runAsync(...args);
    };
    fs[`${name}Sync`] = (...args) => {
      throwIfFaulty(operation, args.slice(0, pathCount));
      return runSync(...args);
    };
  }
}
syncBuiltinESMExports();

/**
 * Makes `operation` (a key of FUNCTION_NAMES) fail with `code`, `times` times, on source or target paths that match
 * `path`. The fault lasts until `clear()` or the end of the test. It does not reach SQLite, workers or child processes.
 */
export function injectFileFault({ operation, code, path = /./, times = Infinity }) {
  const fault = { operation, code, path, times, failureCount: 0, clear: () => void activeFaults.delete(fault) };
  activeFaults.add(fault);
  onTestFinished(fault.clear);
  return fault;
}

/** Makes every disk report `byteCount` free bytes, until `clear()` or the end of the test. */
export function limitFreeSpace(byteCount) {
  const spy = vi.spyOn(fs, 'statfsSync').mockReturnValue({ blocks: 2 ** 40, bavail: byteCount, bsize: 1 });
  const clear = () => {
    spy.mockRestore();
    syncBuiltinESMExports();
  };
  syncBuiltinESMExports();
  onTestFinished(clear);
  return { clear };
}
