// Measures decision latency during a backup. ASSAY_DOCUMENTS sets the size: a million notes of 1.8 kB by default.
import { rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { createRouterClient } from '@orpc/server';
import { router } from '../../src/main/api/router.ts';
import { addSubjects, beginBatch, finishBatch } from '../../src/main/storage/batches.ts';
import { createProject } from '../../src/main/storage/file.ts';
import { createForm } from '../../src/main/tasks/forms.ts';
import { createTask } from '../../src/main/tasks/templates.ts';
import { type Bench, computePercentile, measureTime, createWorkDirectory } from '../support/harness.ts';
import { createSession } from '../../src/main/api/sessions.ts';
import { forkLauncher } from '../../src/main/workers/launcher.ts';

const DOCUMENTS = Number(process.env.ASSAY_DOCUMENTS ?? 1_000_000);
const STEP = 5000;

function fill(path: string) {
  const task = createTask('tb');
  using project = createProject({ path }, createForm(task), task.settings);
  const batch = beginBatch(project, 'Filler');
  const note = (n: number) => ({ id: `n${n}`, text: `Visit ${n}. ${'Cough,fever;'.repeat(150)}` });
  for (let from = 0; from < DOCUMENTS; from += STEP) {
    addSubjects(
      project,
      batch,
      Array.from({ length: STEP }, (_, index) => note(from + index)),
    );
  }
  finishBatch(project, batch);
}

export default async function ({ report }: Bench) {
  const directory = createWorkDirectory('speed-backup');
  const path = join(directory, 'large.assay');
  fill(path);
  report('project size', statSync(path).size / 1e6, { unit: 'MB' });
  const session = createSession({ launch: forkLauncher, live: false });
  const api = createRouterClient(router, { context: { session } });
  report('open', (await measureTime(() => api.projects.open({ path }))).seconds, { unit: 's', atMost: 2 });

  let row = 0;
  async function decideUntil(end: Promise<unknown>) {
    let ended = false;
    const times: number[] = [];
    void end.finally(() => (ended = true));
    for (; !ended; await setTimeout(20)) {
      times.push(1000 * (await measureTime(() => api.decisions.record({ row: ++row, answer: 'unsure' }))).seconds);
    }
    return computePercentile(times, 0.95);
  }
  report('saving a decision, p95', await decideUntil(setTimeout(3000)), { unit: 'ms' });
  const backup = measureTime(() => api.backups.make());
  report('saving a decision during a backup, p95', await decideUntil(backup), { unit: 'ms', atMost: 50 });
  report('backup', (await backup).seconds, { unit: 's' });
  await session.close();
  rmSync(directory, { recursive: true });
}
