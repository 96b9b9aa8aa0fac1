import { computePointMetrics } from '../../src/main/ml/metrics/point-metrics.ts';
import { listClasses, trainBenchNetwork, readExamples } from './network-support.ts';
import type { Bench } from '../support/harness.ts';

const [TRAINING, VALIDATION] = [2500, 500];

const variants = {
  'four blocks, multi-layer attention': {},
  'one block': { blocks: 1 },
  'no block': { blocks: 0 },
  'sum-pooling attention': { attention: 'sum-pooling' },
  'no focal loss': { focus: 0 },
  'no word2vec': { word2vecEpochs: 0 },
};

export default async function ({ data, report }: Bench) {
  const { parts, labels } = readExamples(data, 'ohsumed/train', 'ohsumed/test');
  const [all, tested] = parts;
  const examples = { multi: true, labels, training: all.slice(0, TRAINING), validation: all.slice(-VALIDATION) };
  for (const [title, settings] of Object.entries(variants)) {
    const { predict, curve } = await trainBenchNetwork('eecan', examples, settings);
    const { microF1, macroF1 } = computePointMetrics(listClasses(tested), await predict(tested));
    report(`${title}, micro-F1`, microF1);
    report(`${title}, macro-F1`, macroF1);
    report(`${title}, epochs with the focal loss, of ${curve.length}`, curve.filter(({ focal }) => focal).length);
  }
}
