import { closeSync, openSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { createRouterClient } from '@orpc/server';
import { router } from '../../src/main/api/router.ts';
import { readRows, measureTime } from './harness.ts';
import { createSession } from '../../src/main/api/sessions.ts';
import { forkLauncher } from '../../src/main/workers/launcher.ts';

type Row = { id: string; text: string; labels: string[] };

const quoted = (cell: string) => `"${cell.replaceAll('"', '""')}"`;
const layouts = {
  csv: {
    start: 'id,text,labels\n',
    line: ({ id, text, labels }: Row) => `${id},${quoted(text)},${labels[0]}`,
    between: '\n',
    end: '\n',
  },
  jsonl: { start: '', line: (row: Row) => JSON.stringify(row), between: '\n', end: '\n' },
  json: { start: '[', line: (row: Row) => JSON.stringify(row), between: ',\n', end: ']' },
};

/** Writes the labelled pool of abstracts several times over, each copy with ids and texts of its own. */
export function writeAbstracts(data: string, path: string, copies: number) {
  const { start, line, between, end } = layouts[path.split('.').at(-1) as keyof typeof layouts];
  const pool = readRows(join(data, 'medical-abstracts/pool.jsonl.gz'));
  const file = openSync(path, 'w');
  for (let copy = 0; copy < copies; copy++) {
    const lines = pool.map(({ id, text, labels }) => line({ id: `${id}-${copy}`, text: `${text} (${copy})`, labels }));
    writeSync(file, (copy ? between : start) + lines.join(between));
  }
  writeSync(file, end);
  closeSync(file);
  return copies * pool.length;
}

/** Imports into a new project, as the window and the command line do, and times it from the request to the last commit. */
export async function importIntoProject(project: string, path: string, { noLabels = false } = {}) {
  const session = createSession({ launch: forkLauncher, live: false });
  const api = createRouterClient(router, { context: { session } });
  try {
    await api.projects.create({ path: project, template: 'single' });
    const { result, seconds } = await measureTime(() => api.imports.run({ paths: [path], noLabels }));
    if (result.outcome !== 'imported') throw new Error(`${path} raised questions: ${JSON.stringify(result)}`);
    return { ...result, seconds };
  } finally {
    await session.close();
  }
}
