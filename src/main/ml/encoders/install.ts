import { createReadStream, createWriteStream, statSync } from 'node:fs';
import { mkdir, mkdtemp, readdir } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { UserError } from '../../../shared/errors.ts';
import { removePath, renamePath } from '../../file-operations.ts';
import { getHomePath } from '../../paths.ts';
import type { StartChild } from '../tensor/child.ts';
import { readCatalogue } from './catalogue.ts';
import { openEncoder } from './encoder.ts';
import { listEncoderFiles, hashEncoderFiles, type SourceFile } from './files.ts';
import {
  lookUpEncoder,
  findEncoder,
  toDirectoryName,
  type InstalledEncoder,
  toEncoderName,
  PARTIAL_PREFIX,
  getPartialPath,
} from './installed.ts';
import type { NetworkOptions } from './network.ts';

interface InstallOptions extends NetworkOptions {
  startChild: StartChild;
  /** In bytes. */
  onProgress?(done: number, total: number): void;
}

const HUB_NAME = /^(?:https:\/\/huggingface\.co\/)?(\w[\w.-]*\/\w[\w.-]*)\/?$/;
/** Hugging Face's cache keeps a model in a directory that is named after its revision. */
const HUB_CACHE = /[\\/]models--([^\\/]+)[\\/]snapshots[\\/][^\\/]+$/;
const WEEK_MS = 7 * 24 * 60 * 60 * 1000;

/** Installs from `source` if it is a directory, and otherwise from the model hub. It is idempotent. */
export async function installEncoder(source: string, options: InstallOptions): Promise<InstalledEncoder> {
  await mkdir(getHomePath('encoders'), { recursive: true });
  await removeStalePartials();
  const stats = statSync(source, { throwIfNoEntry: false });
  if (stats?.isDirectory()) return installFromDirectory(resolve(source), options);
  if (stats) throw new UserError(`${source} is a file. Choose the folder that holds the model and its tokenizer.`);

  const name = HUB_NAME.exec(source.trim())?.[1];
  if (!name) throw new UserError(`${source} is neither a folder nor a model name such as ${readCatalogue()[0].name}.`);
  const { listHubFiles: hubFiles } = await import('./hub.ts');
  return findIntactEncoder(name) ?? installFiles(name, await hubFiles(name, options), options);
}

async function installFromDirectory(directory: string, options: InstallOptions): Promise<InstalledEncoder> {
  const files = listEncoderFiles(directory).all.map((path): SourceFile => ({
    path,
    size: statSync(join(directory, path)).size,
    copyTo(target, onBytes) {
      const input = createReadStream(join(directory, path), { highWaterMark: 2 ** 20 });
      input.on('data', () => onBytes(input.bytesRead));
      return pipeline(input, createWriteStream(target, { flush: true }), { signal: options.signal });
    },
  }));
  const name = toEncoderName(HUB_CACHE.exec(directory)?.[1] ?? basename(directory).replace(/^\.+/, '')) || 'encoder';
  const installed = findIntactEncoder(name);
  if (!installed) return installFiles(name, files, options);
  if ((await hashEncoderFiles(installed.folder)) === (await hashEncoderFiles(directory))) return installed;
  throw new UserError(`A different encoder is installed as ${name}. Remove it first, or rename this folder.`);
}

/** Returns undefined for an encoder with a missing file, so that it is reinstalled. */
function findIntactEncoder(name: string): InstalledEncoder | undefined {
  const encoder = lookUpEncoder(name);
  return encoder?.problem ? undefined : encoder;
}

/** Copies `files` to a hidden directory, which is renamed only after the encoder has run successfully. */
async function installFiles(name: string, files: SourceFile[], options: InstallOptions): Promise<InstalledEncoder> {
  const { startChild, signal, onProgress } = options;
  const total = files.reduce((sum, { size }) => sum + size, 0);
  let done = 0;
  const directory = await mkdtemp(getPartialPath());
  try {
    for (const file of files) {
      const target = join(directory, file.path);
      await mkdir(dirname(target), { recursive: true });
      await file.copyTo(target, (bytes) => onProgress?.(done + bytes, total));
      done += file.size;
    }
    onProgress?.(total, total);
    await (await openEncoder({ name, folder: directory }, { startChild, signal, device: 'cpu' })).close();
    const destination = getHomePath('encoders', toDirectoryName(name));
    await removePath(destination, { recursive: true });
    await renamePath(directory, destination);
  } finally {
    await removePath(directory, { recursive: true });
  }
  return findEncoder(name);
}

/**
 * Deletes the partial files of interrupted installs. Recent ones may belong to an install that is running or will
 * resume.
 */
async function removeStalePartials(): Promise<void> {
  for (const entry of await readdir(getHomePath('encoders'))) {
    const directory = getHomePath('encoders', entry);
    if (entry.startsWith(PARTIAL_PREFIX) && statSync(directory).mtimeMs < Date.now() - WEEK_MS) {
      await removePath(directory, { recursive: true });
    }
  }
}
