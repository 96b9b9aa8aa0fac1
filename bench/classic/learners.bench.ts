// Each learner's accuracy beside scikit-learn's, on the same five plain splits of the four disease classes.
import { trainClassicModel } from '../../src/main/ml/models/train.ts';
import {
  comparisons,
  buildBenchCorpus,
  fitPeers,
  readFourClassRows,
  createPlainSplit,
  computeScores,
} from './learner-support.ts';
import { type Bench, computeMean, readRows } from '../support/harness.ts';

export default async function ({ data, report }: Bench) {
  const rows = readRows(readFourClassRows(data));
  const pick = (positions: number[]) => positions.map((index) => rows[index]);
  for (const { name, title, recipe, documents } of comparisons) {
    const splits = [1, 2, 3, 4, 5]
      .map((seed) => createPlainSplit(rows, seed))
      .map((split) => ({ name, train: split.train.slice(0, documents), test: split.test }));
    const peer = computeMean(fitPeers(data, splits).map(({ accuracy }) => accuracy));
    const ours = [];
    for (const split of splits) {
      const { model } = await trainClassicModel(buildBenchCorpus(pick(split.train)), recipe, { seed: 1 });
      ours.push(computeScores(model, pick(split.test)).accuracy);
    }
    report(`${title}, scikit-learn's accuracy`, peer);
    report(`${title}, accuracy`, computeMean(ours), { atLeast: Number((peer - 0.01).toFixed(4)) });
  }
}
