import { computePointMetrics } from '../../src/main/ml/metrics/point-metrics.ts';
import { createStratifiedFolds } from '../../src/main/ml/metrics/splits.ts';
import { listClasses, trainBenchNetwork, readExamples } from './network-support.ts';
import type { Bench } from '../support/harness.ts';

const [FOLDS, REPEATS] = [5, 3];

async function measureTuberculosis({ data, report }: Bench, settings: object, title: string) {
  const { parts, labels, names } = readExamples(data, 'codiesp/tb');
  const [cases] = parts;
  const items = cases.map(({ classes }, group) => ({ labels: classes.map(String), group }));
  const [truth, predictions]: number[][][] = [[], []];
  for (let seed = 1; seed <= REPEATS; seed++) {
    for (const { train, test } of createStratifiedFolds(items, FOLDS, seed)) {
      const [training, tested] = [train, test].map((indices) => indices.map((index) => cases[index]));
      const run = await trainBenchNetwork('text-cnn', { multi: false, labels, training, validation: [] }, settings, {
        seed,
      });
      truth.push(...listClasses(tested));
      predictions.push(...(await run.predict(tested)));
    }
  }
  const onlyTb = (answers: number[][]) => answers.map((classes) => classes.filter((label) => names[label] === 'TB'));
  const { microPrecision, microRecall, microF1 } = computePointMetrics(onlyTb(truth), onlyTb(predictions));
  report(`codiesp/tb ${title}, accuracy`, computePointMetrics(truth, predictions).accuracy);
  report(`codiesp/tb ${title}, precision of TB`, microPrecision);
  report(`codiesp/tb ${title}, recall of TB`, microRecall);
  report(`codiesp/tb ${title}, F1 of TB`, microF1);
}

export default async function (bench: Bench) {
  await measureTuberculosis(bench, { tTest: true }, 'with the t-test');
  await measureTuberculosis(bench, { tTest: false }, 'without the t-test');

  const { parts, labels } = readExamples(bench.data, 'medical-abstracts/pool', 'medical-abstracts/pool-test');
  const [training, tested] = parts;
  const run = await trainBenchNetwork('text-cnn', { multi: false, labels, training, validation: [] }, {});
  const { accuracy } = computePointMetrics(listClasses(tested), await run.predict(tested));
  bench.report('medical-abstracts/pool-test, accuracy', accuracy, { atLeast: 0.9 });
}
