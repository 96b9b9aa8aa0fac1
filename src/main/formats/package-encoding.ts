import { closeSync, openSync, readSync, statSync } from 'node:fs';
import { UserError } from '../../shared/errors.ts';
import { isDatabase } from './sqlite-header.ts';

/** Detects whether `path` is an encrypted package, a plain package or a project. Throws for any other file. */
export function detectPackageEncoding(path: string): 'encrypted' | 'plain' | 'project' {
  if (!statSync(path, { throwIfNoEntry: false })?.isFile()) throw new UserError(`There is no file at ${path}.`);
  if (isDatabase({ path })) return 'project';
  const bytes = Buffer.alloc(32);
  const file = openSync(path, 'r');
  readSync(file, bytes);
  closeSync(file);
  const start = bytes.toString('latin1');
  if (start.startsWith('age-encryption.org/')) return 'encrypted';
  if (start.startsWith('\x1f\x8b')) return 'plain';
  throw new UserError(`${path} is not an Assay package, or it is damaged.`);
}
