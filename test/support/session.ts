import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { createRouterClient } from '@orpc/server';
import { onTestFinished } from 'vitest';
import { router } from '../../src/main/api/router.ts';
import { addSubjects, beginBatch, finishBatch } from '../../src/main/storage/batches.ts';
import { createTempDirectory } from './directories.ts';
import { createSession } from '../../src/main/api/sessions.ts';
import { forkLauncher } from '../../src/main/workers/launcher.ts';

/** The API over a session that closes when the test ends. A live one runs the engine, as the window does. */
export function startSession({ live = false } = {}) {
  const session = createSession({ launch: forkLauncher, live });
  onTestFinished(() => session.close());
  return { session, api: createRouterClient(router, { context: { session } }) };
}

/** Adds one batch. A plain string is a text, whose id is `d` and its row. */
export function addBatch(project, documents) {
  const batch = beginBatch(project, 'test');
  const first = project.value('SELECT coalesce(max(row), 0) + 1 FROM subjects');
  const rows = addSubjects(
    project,
    batch,
    documents.map((document, index) => ({
      id: `d${first + index}`,
      ...(typeof document === 'string' ? { text: document } : document),
    })),
  );
  finishBatch(project, batch);
  return rows;
}

/** A new project with these documents, and no blind sample unless the settings ask for one. */
export async function startProject(template, documents = [], { labels = [], settings = {}, live = false } = {}) {
  const folder = createTempDirectory();
  const path = join(folder, 'test.assay');
  const { session, api } = startSession({ live });
  await api.projects.create({ path, template, labels, settings: { blindShare: 0, ...settings } });
  const { project } = session;
  const rows = documents.length ? addBatch(project, documents) : [];
  session.notifyChanged();
  /** Records a decision by label names, as the current person. */
  const decide = async (row, ...names) =>
    api.decisions.record({ row, answer: { labels: await api.decisions.labelIds(names) } });
  return { folder, path, session, api, project, rows, decide };
}

export const countMatches = async (api, filter) => (await api.documents.browse({ filter, count: 1 })).total;

export const BIN = join(import.meta.dirname, '../../bin/assay.js');

/** Runs the built command line. */
export function runCli(...args: string[]): Promise<{ status: number; stdout: string; stderr: string }> {
  return new Promise((resolve) =>
    execFile(process.execPath, [BIN, ...args], { maxBuffer: 2 ** 28 }, (error, stdout, stderr) =>
      resolve({ status: error ? Number(error.code) : 0, stdout, stderr }),
    ),
  );
}
