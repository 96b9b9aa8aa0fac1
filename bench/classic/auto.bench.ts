// Measures the defaults of `train`. The time budget is large, so that the metrics do not depend on the machine.
import { join } from 'node:path';
import { trainAuto } from '../../src/main/ml/models/auto.ts';
import { buildBenchCorpus, readFourClassRows, createPlainSplit, computeScores } from './learner-support.ts';
import { type Bench, computeMean, readRows } from '../support/harness.ts';

const SECONDS = 3600;

export default async function ({ data, report }: Bench) {
  const rows = readRows(readFourClassRows(data));
  const accuracies = [];
  for (const seed of [1, 2, 3, 4, 5]) {
    const { train, test } = createPlainSplit(rows, seed);
    const [learned, tested] = [train, test].map((part) => part.map((index) => rows[index]));
    const { model } = await trainAuto(buildBenchCorpus(learned), SECONDS, { seed: 1 });
    accuracies.push(computeScores(model, tested).accuracy);
    report(`four classes, split ${seed}, accuracy`, accuracies.at(-1)!);
  }
  report('four classes, mean accuracy', computeMean(accuracies), { atLeast: 0.85 });

  const others = [
    ['studytype', 'dev', 'single'],
    ['ohsumed', 'test', 'multi'],
  ] as const;
  for (const [set, part, kind] of others) {
    const [learned, tested] = ['train', part].map((name) => readRows(join(data, set, `${name}.jsonl.gz`)));
    const { model } = await trainAuto(buildBenchCorpus(learned, kind), SECONDS, { seed: 1 });
    const { microF1, macroF1 } = computeScores(model, tested);
    report(`${set}, ${kind === 'single' ? 'accuracy' : 'micro-F1'}`, microF1);
    report(`${set}, macro-F1`, macroF1);
  }
}
