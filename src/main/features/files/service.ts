import { existsSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join, basename, dirname, sep } from 'node:path';
import untildify from 'untildify';
import { z } from 'zod';
import type { Session } from '../../sessions/session.ts';

export function findUnusedPath(directory: string, name: string, extension: string): string {
  for (let copyNumber = 1; ; copyNumber++) {
    const path = join(directory, `${name}${copyNumber > 1 ? ` ${copyNumber}` : ''}${extension && `.${extension}`}`);
    if (!existsSync(path)) return path;
  }
}

export const completePathSchema = z.object({ typed: z.string().transform(untildify) });

/** Returns path completions for `typed`, for a browser, which has no system file dialog. */
export async function completePath({ typed }: z.infer<typeof completePathSchema>): Promise<string[]> {
  const [directory, prefix] = /[\\/]$/.test(typed) ? [typed, ''] : [dirname(typed), basename(typed)];
  const entries = await readdir(directory, { withFileTypes: true }).catch(() => []);
  return entries
    .filter(({ name }) => name.startsWith(prefix) && !name.startsWith('.'))
    .slice(0, 50)
    .map((entry) => join(directory, entry.name) + (entry.isDirectory() ? sep : ''));
}

export const proposePathSchema = z.object({ name: z.string(), extension: z.string() });

/** Returns an unused path in the open project's directory, or else in the user's documents directory. */
export function proposePath(session: Session, { name, extension }: z.infer<typeof proposePathSchema>): string {
  const defaultDirectory = [join(homedir(), 'Documents'), homedir()].find((directory) => existsSync(directory)) ?? '.';
  return findUnusedPath(session.isOpen ? dirname(session.project.original) : defaultDirectory, name, extension);
}
