// Caches probe results in the user's Assay directory. Each entry is a separate file, so that processes and cluster
// nodes can share the directory without a lock.
import { hash } from 'node:crypto';
import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { availableParallelism, cpus, hostname, release } from 'node:os';
import { join } from 'node:path';
import type { z } from 'zod';
import manifest from '../../../../package.json' with { type: 'json' };
import { removePathSync } from '../../file-operations.ts';
import { getHomePath } from '../../paths.ts';

/** Entries expire, because a probe may have run while the GPU was busy. */
const MAX_AGE_MS = 30 * 24 * 60 * 60 * 1000;
/** Installing a driver modifies one of these directories. On macOS, drivers change only with the system's release. */
const DRIVER_DIRECTORIES = [
  '/usr/share/vulkan/icd.d',
  '/etc/vulkan/icd.d',
  join(process.env.SystemRoot ?? 'C:\\Windows', 'System32', 'DriverStore', 'FileRepository'),
];
const DRIVER_VERSION_FILE = '/proc/driver/nvidia/version';
/** These choose a driver, or the GPUs that a cluster's scheduler grants. */
const DRIVER_VARIABLES = ['VK_DRIVER_FILES', 'VK_ICD_FILENAMES', 'CUDA_VISIBLE_DEVICES'];

/** The cache is only an optimisation: an unreadable file is a miss, and a failed write is ignored. */
function ignoreErrors<Result>(action: () => Result): Result | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}

function getEntryPath(key: string): string {
  const machine = [hostname(), cpus()[0]?.model, availableParallelism(), release()];
  const software = [manifest.version, manifest.dependencies['onnxruntime-node']];
  const drivers = [
    DRIVER_DIRECTORIES.map((directory) => ignoreErrors(() => statSync(directory).mtimeMs)),
    ignoreErrors(() => readFileSync(DRIVER_VERSION_FILE, 'utf8')),
    DRIVER_VARIABLES.map((name) => process.env[name]),
  ];
  return getHomePath('devices', `${hash('sha256', JSON.stringify([machine, software, drivers, key]))}.json`);
}

const isExpired = (path: string): boolean => Date.now() - statSync(path).mtimeMs > MAX_AGE_MS;

export function readDeviceEntry<Entry>(key: string, schema: z.ZodType<Entry>): Entry | undefined {
  const path = getEntryPath(key);
  return ignoreErrors(() => (isExpired(path) ? undefined : schema.parse(JSON.parse(readFileSync(path, 'utf8')))));
}

export function writeDeviceEntry(key: string, entry: unknown): void {
  ignoreErrors(() => {
    const directory = getHomePath('devices');
    mkdirSync(directory, { recursive: true, mode: 0o700 });
    writeFileSync(getEntryPath(key), JSON.stringify(entry));
    for (const name of readdirSync(directory))
      if (isExpired(join(directory, name))) removePathSync(join(directory, name));
  });
}

export function clearDeviceEntries(): void {
  ignoreErrors(() => removePathSync(getHomePath('devices'), { recursive: true }));
}
