// The loop's learning curve beside that of ordinary active learning in scikit-learn.
import { join } from 'node:path';
import { runSimulation } from './simulation-support.ts';
import { type Bench, computeMean, readRows, runPeer } from '../support/harness.ts';

const sets = [
  { folder: 'medical-abstracts', files: ['pool', 'pool-test'], task: 'single', seeds: 5, targets: [0.86, 0.91] },
  { folder: 'studytype', files: ['train', 'dev'], task: 'single', seeds: 3 },
  { folder: 'ohsumed', files: ['train', 'test'], task: 'multi', seeds: 2 },
];
const BUDGETS = [70, 400];

export default function measureLabelEfficiency(bench: Bench) {
  for (const { folder: directory, files, task, seeds, targets } of sets) {
    const paths = files.map((file) => join(bench.data, directory, `${file}.jsonl.gz`));
    const [pool, test] = paths.map((path) => readRows(path));
    const curves = Array.from(
      { length: seeds },
      (_, seed) => runSimulation(task, pool, seed + 1, test, BUDGETS[1]).curve,
    );
    const peer = runPeer('scikit-learn', 'ordinary_active_learning.py', task, String(seeds), ...paths);
    const metric = task === 'single' ? 'accuracy' : 'micro-F1';
    BUDGETS.forEach((budget, index) => {
      const points = curves.map((curve) => curve.find(({ labels }) => labels === budget)!);
      const name = `${directory}, ${metric} at ${budget} labels`;
      bench.report(name, computeMean(points.map(({ microF1 }) => microF1)), { atLeast: targets?.[index] });
      bench.report(`${name}, ordinary active learning`, peer[budget]);
    });
  }
}
