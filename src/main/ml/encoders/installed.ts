import { existsSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { UserError } from '../../../shared/errors.ts';
import { removePath } from '../../file-operations.ts';
import { getHomePath, getResourcePath } from '../../paths.ts';
import { selectWording } from '../../user-interface.ts';
import { listEncoderFiles } from './files.ts';

export interface InstalledEncoder {
  name: string;
  folder: string;
  /** Found in resources/models, and so not the user's to remove. */
  dropIn: boolean;
  /** A checkpoint can be fine-tuned, and an ONNX model cannot. */
  trainable: boolean;
  bytes: number;
  /** Changes when one of its files does. */
  stamp: string;
  /** Why it cannot be used, if a file is missing. */
  problem: string | null;
}

// A hub name never has two consecutive hyphens, so the directory name maps back to it on any machine.
export const toDirectoryName = (name: string): string => name.replaceAll('/', '--');
export const toEncoderName = (directoryName: string): string => directoryName.replaceAll('--', '/');

export const PARTIAL_PREFIX = '.partial-';
/** The hidden path of an incomplete download or install. */
export const getPartialPath = (key = ''): string => getHomePath('encoders', PARTIAL_PREFIX + key);

export function listEncoders(): InstalledEncoder[] {
  const encoders = [...scanEncoders(getResourcePath('models'), true), ...scanEncoders(getHomePath('encoders'), false)];
  const byName = new Map(encoders.map((encoder) => [encoder.name, encoder]));
  return [...byName.values()].sort((a, b) => a.name.localeCompare(b.name));
}

/** Like the hub, this ignores case. */
export function lookUpEncoder(name: string): InstalledEncoder | undefined {
  return listEncoders().find((encoder) => encoder.name.toLowerCase() === name.toLowerCase());
}

export function findEncoder(name: string): InstalledEncoder {
  const encoder = lookUpEncoder(name);
  if (encoder) return encoder;
  const location = selectWording({ commandLine: 'with `assay models add`', window: 'in Settings' });
  throw new UserError(`The encoder ${name} is not installed. Add it ${location}.`);
}

export async function removeEncoder(name: string): Promise<void> {
  const { folder: directory, dropIn } = findEncoder(name);
  if (dropIn) throw new UserError(`${name} came with this installation. To remove it, delete ${directory}.`);
  await removePath(directory, { recursive: true });
}

function scanEncoders(parent: string, dropIn: boolean): InstalledEncoder[] {
  if (!existsSync(parent)) return [];
  return readdirSync(parent).flatMap((entry): InstalledEncoder[] => {
    const directory = join(parent, entry);
    if (entry.startsWith('.') || !statSync(directory, { throwIfNoEntry: false })?.isDirectory()) return [];
    const encoder = { name: toEncoderName(entry), folder: directory, dropIn };
    try {
      const { kind, all } = listEncoderFiles(directory);
      const files = all.map((path) => statSync(join(directory, path)));
      const bytes = files.reduce((sum, { size }) => sum + size, 0);
      const stamp = files.map(({ size, mtimeMs }) => `${size}@${mtimeMs}`).join();
      return [{ ...encoder, trainable: kind === 'checkpoint', bytes, stamp, problem: null }];
    } catch (error) {
      if (error instanceof UserError)
        return [{ ...encoder, trainable: false, bytes: 0, stamp: '', problem: error.message }];
      throw error;
    }
  });
}
