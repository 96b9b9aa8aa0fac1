// Checks routing's previews and the recall test against the true labels of the undecided documents.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { createRouterClient } from '@orpc/server';
import { router } from '../../src/main/api/router.ts';
import { addSubjects, beginBatch, finishBatch } from '../../src/main/storage/batches.ts';
import { hasSameLabels } from '../../src/main/storage/gold.ts';
import { readRoutedLabel, listRoutableRows } from '../../src/main/storage/routing.ts';
import { type Bench, readRows, createWorkDirectory } from '../support/harness.ts';
import { createSession } from '../../src/main/api/sessions.ts';
import { forkLauncher } from '../../src/main/workers/launcher.ts';

async function startProject(name: string, path: string, template: string) {
  const rows = readRows(path);
  const session = createSession({ launch: forkLauncher, live: false });
  const api = createRouterClient(router, { context: { session } });
  const labels = [...new Set(rows.flatMap((row) => row.labels))];
  await api.projects.create({ path: join(createWorkDirectory(`stopping-${name}`), 'notes.assay'), template, labels });
  const { project } = session;
  const batch = beginBatch(project, name);
  addSubjects(project, batch, rows);
  finishBatch(project, batch);

  const truth = await Promise.all(rows.map((row) => api.decisions.labelIds(row.labels)));
  const work = async (request: { count: number; strategy?: 'blind' }) => {
    for (const { row } of await api.queue.next(request)) {
      await api.decisions.record({ row, answer: { labels: truth[row - 1] } });
    }
  };
  return { rows, session, api, project, truth, work };
}

/** After the blind sample and 400 labels from the queue. */
async function routing(bench: Bench, name: string, file: string, positive: string, probability: number) {
  const { session, api, project, truth, work } = await startProject(name, join(bench.data, file), 'single');
  await work({ count: 300, strategy: 'blind' });
  for (let round = 0; round < 8; round++) await work({ count: 50 });

  const [label] = await api.decisions.labelIds([positive]);
  const waiting = listRoutableRows(project, null);
  const positives = waiting.filter((row) => truth[row - 1][0] === label);
  const rules = [
    { kind: 'probability', probability },
    { kind: 'sensitivity', label, sensitivity: 0.95 },
  ] as const;
  for (const rule of rules) {
    const preview = await api.routing.preview({ rule });
    await api.routing.route(preview);
    const routed = waiting.flatMap((row) => readRoutedLabel(project, row) ?? []);
    const errors = routed.filter(({ row, labels }) => !hasSameLabels(labels, truth[row - 1])).length;
    const title = `${name}, ${rule.kind} ${rule.kind === 'probability' ? probability : rule.sensitivity}`;
    bench.report(`${title}: work saved`, routed.length / waiting.length);
    bench.report(`${title}: expected errors`, preview.errors.value);
    bench.report(`${title}: true errors`, errors, { atMost: Math.ceil(preview.errors.high) });
    if (rule.kind === 'sensitivity') {
      const kept = positives.filter((row) => !readRoutedLabel(project, row));
      bench.report(`${title}: true sensitivity`, kept.length / positives.length, { atLeast: rule.sensitivity });
    }
    await api.routing.undo({});
  }
  await session.close();
}

/** Screens a twentieth of the review at a time, until the test passes at 95% recall and confidence. */
async function recall(bench: Bench, file: string) {
  const name = file.split('.')[0];
  const { rows, session, api, work } = await startProject(name, join(bench.data, 'screening', file), 'screening');
  let status;
  do {
    await work({ count: Math.ceil(rows.length / 20) });
    status = await api.evaluation.recallTest({});
  } while (!status.passed);
  const included = rows.filter(({ labels }) => labels[0] === 'included').length;
  bench.report(`${name}: true recall on stopping`, status.included / included, { atLeast: 0.95 });
  bench.report(`${name}: work saved`, status.unscreened / rows.length);
  await session.close();
}

export default async function (bench: Bench) {
  await routing(bench, 'abstracts', 'medical-abstracts/pool-test.jsonl.gz', 'neoplasms', 0.95);
  await routing(bench, 'studytype', 'studytype/train.jsonl.gz', 'Non-systematic-review', 0.8);
  for (const file of readdirSync(join(bench.data, 'screening'))) await recall(bench, file);
}
