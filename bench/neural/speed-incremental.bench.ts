// A job that continues on 50 new decisions, beside a full run on the same gold. Both are timed as whole commands.
import { join } from 'node:path';
import { createSeededRandom, shuffleInPlace } from '../../src/shared/random.ts';
import { createNetworkProject } from './network-project.ts';
import { type Bench, readRows } from '../support/harness.ts';

const NEW = 50;
const runs = [
  { model: 'eecan', task: 'multi', train: 'ohsumed/train', test: 'ohsumed/test', size: Infinity, atLeast: 0.68 },
  {
    model: 'text-cnn',
    task: 'single',
    train: 'medical-abstracts/pool',
    test: 'medical-abstracts/pool-test',
    size: 6000,
  },
];

export default function ({ data, report }: Bench) {
  for (const { model, task, train, test, size, atLeast } of runs) {
    const rows = shuffleInPlace(readRows(join(data, `${train}.jsonl.gz`)), createSeededRandom(1)).slice(0, size);
    const project = createNetworkProject(task, join(data, `${test}.jsonl.gz`));
    project.add(rows.slice(NEW));
    project.train(model);
    project.add(rows.slice(0, NEW));
    const job = project.train(model);
    if (!job.story.startsWith('Continued')) throw new Error(`The job did not continue. ${job.story}.`);
    const continued = project.scores();
    const { seconds } = project.train(model, '--afresh');
    const full = project.scores();
    report(`${model}, full run`, seconds, { unit: 's' });
    report(`${model}, full run, micro-F1 on ${test}`, full.microF1, { atLeast });
    report(`${model}, full run, macro-F1`, full.macroF1);
    report(`${model}, incremental job, share of that time`, (100 * job.seconds) / seconds, { unit: '%', atMost: 20 });
    report(`${model}, incremental job, micro-F1`, continued.microF1, {
      atLeast: Number((full.microF1 - 0.01).toFixed(4)),
    });
  }
}
