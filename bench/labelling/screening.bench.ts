// Screening loss beside ASReview's default model, both starting from the same two records.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { computeScreeningLoss } from '../../src/main/tasks/simulate.ts';
import { runSimulation } from './simulation-support.ts';
import { type Bench, computeMean, readRows, runPeer } from '../support/harness.ts';

const SEEDS = [1, 2, 3];

export default function measureScreening(bench: Bench) {
  const directory = join(bench.data, 'screening');
  const losses = readdirSync(directory).map((file) => {
    const rows = readRows(join(directory, file));
    const included = new Set(rows.filter(({ labels }) => labels[0] === 'included').map(({ id }) => id));
    const runs = SEEDS.map((seed) => {
      const { start, loss } = runSimulation('screening', rows, seed);
      const order: string[] = runPeer('asreview', 'asreview_screening.py', join(directory, file), ...start);
      return [
        loss!,
        computeScreeningLoss(
          order.map((id) => included.has(id)),
          rows.length - start.length,
        ),
      ];
    });
    const [ours, theirs] = [0, 1].map((side) => computeMean(runs.map((run) => run[side])));
    bench.report(`${file.split('.')[0]}, Assay`, ours);
    bench.report(`${file.split('.')[0]}, ASReview`, theirs);
    return [ours, theirs];
  });
  const [ours, theirs] = [0, 1].map((side) => computeMean(losses.map((pair) => pair[side])));
  bench.report('mean loss, Assay', ours);
  bench.report('mean loss, ASReview', theirs);
  bench.report('below ASReview by', 100 * (1 - ours / theirs), { unit: '%', atLeast: 20 });
}
