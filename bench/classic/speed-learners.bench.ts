// From raw text to a fitted model. Ours also lemmatises, calibrates on held-out documents and finds the top terms.
import { trainClassicModel } from '../../src/main/ml/models/train.ts';
import { comparisons, buildBenchCorpus, fitPeers, readFourClassRows, createPlainSplit } from './learner-support.ts';
import { type Bench, readRows, measureTime } from '../support/harness.ts';

/** Each side's better time counts. The forest and SVC take long enough to be timed once. */
const getRunCount = ({ name, documents }: (typeof comparisons)[number]) =>
  name === 'random forest' || documents < Infinity ? 1 : 2;

export default async function ({ data, report }: Bench) {
  const rows = readRows(readFourClassRows(data));
  const positions = createPlainSplit(rows, 1).train;
  const fits = comparisons.flatMap((comparison) =>
    Array(getRunCount(comparison)).fill({
      name: comparison.name,
      train: positions.slice(0, comparison.documents),
      test: [],
    }),
  );
  const peers = fitPeers(data, fits);

  for (const comparison of comparisons) {
    const { name, title, recipe, documents } = comparison;
    const learned = positions.slice(0, documents).map((index) => rows[index]);
    let ours = Infinity;
    for (let run = 0; run < getRunCount(comparison); run++) {
      ours = Math.min(
        ours,
        (await measureTime(() => trainClassicModel(buildBenchCorpus(learned), recipe, { seed: 1 }))).seconds,
      );
    }
    const peer = Math.min(...peers.filter((_, index) => fits[index].name === name).map(({ seconds }) => seconds));
    report(`${title}, Assay`, ours, { unit: 's' });
    report(`${title}, against scikit-learn`, peer / ours, {
      unit: '×',
      atLeast: name === 'logistic elastic net' ? 5 : 2,
    });
  }
}
