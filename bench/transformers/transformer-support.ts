import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createRouterClient } from '@orpc/server';
import { router } from '../../src/main/api/router.ts';
import { installEncoder } from '../../src/main/ml/encoders/install.ts';
import { createWorkDirectory } from '../support/harness.ts';
import { createSession } from '../../src/main/api/sessions.ts';
import { forkLauncher as launch } from '../../src/main/workers/launcher.ts';
import { startChild } from '../../test/support/inference.ts';

export const SMALL = 'sentence-transformers/all-MiniLM-L6-v2';
export const BASE = 'google-bert/bert-base-cased';

/** Downloads an encoder once, and keeps it for later runs. */
export function getCachedEncoder(name: string) {
  process.env.ASSAY_HOME = join(import.meta.dirname, '../.work/home');
  return installEncoder(name, { startChild });
}

export function writeRows(path: string, rows: object[]) {
  writeFileSync(path, rows.map((row) => JSON.stringify(row)).join('\n'));
  return path;
}

/** A project with no blind sample, whose gold is these rows. */
export async function createGoldProject(name: string, rows: object[]) {
  const directory = createWorkDirectory(name);
  const path = join(directory, 'papers.assay');
  const session = createSession({ launch, live: false });
  const api = createRouterClient(router, { context: { session } });
  await api.projects.create({ path, template: 'single', settings: { blindShare: 0 } });
  await api.imports.run({ paths: [writeRows(join(directory, 'gold.jsonl'), rows)] });
  return { folder: directory, path, session, api };
}
