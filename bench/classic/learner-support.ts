import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { computePointMetrics } from '../../src/main/ml/metrics/point-metrics.ts';
import { type IndexSplit, createStratifiedSplit } from '../../src/main/ml/metrics/splits.ts';
import { buildCorpus } from '../../src/main/ml/models/corpus.ts';
import { type ClassicModel, openModel } from '../../src/main/ml/models/model.ts';
import { createModelConfig } from '../../src/main/ml/models/model-config.ts';
import { createSeededRandom, shuffleInPlace } from '../../src/shared/random.ts';
import { settingsSchema } from '../../src/shared/settings.ts';
import { readRows, runPeer, createWorkDirectory } from '../support/harness.ts';

type Rows = ReturnType<typeof readRows<{ text: string; labels: string[] }>>;

/** SVC takes most of a minute on the whole set, so both sides of its comparisons train on this many documents. */
const SVC_DOCUMENTS = 3000;

/** Each name is a model of peers/learners.py, with the same parameters. */
export const comparisons = [
  ...[
    { name: 'logistic L2', recipe: createModelConfig('logistic', { balanced: false }) },
    { name: 'logistic L1', recipe: createModelConfig('logistic', { balanced: false, l1Ratio: 1 }) },
    { name: 'logistic elastic net', recipe: createModelConfig('logistic', { balanced: false, l1Ratio: 0.5 }) },
    { name: 'naive Bayes', recipe: createModelConfig('naive-bayes') },
    { name: 'linear SVM', recipe: createModelConfig('svm', { balanced: false }) },
    { name: 'random forest', recipe: createModelConfig('forest', { trees: 400, minLeaf: 4 }) },
  ].map((comparison) => ({ ...comparison, title: comparison.name, documents: Infinity })),
  ...Object.entries({
    'linear SVM with hinge loss': 'linear',
    'polynomial SVM': 'polynomial',
    'RBF SVM': 'rbf',
    'sigmoid SVM': 'sigmoid',
  }).map(([name, kernel]) => ({
    name,
    recipe: createModelConfig('svm', { kernel, c: 1, loss: 'hinge', balanced: false }),
    title: `${name}, ${SVC_DOCUMENTS} documents`,
    documents: SVC_DOCUMENTS,
  })),
];

export const readFourClassRows = (data: string) => join(data, 'medical-abstracts/four-classes.jsonl.gz');

/** A stratified 90/10 split that ignores repeated texts, as the published figures do. */
export function createPlainSplit(rows: Rows, seed: number): IndexSplit {
  const items = rows.map(({ labels }, group) => ({ labels, group }));
  const { train, test } = createStratifiedSplit(items, 0.1, seed);
  return { train: shuffleInPlace(train, createSeededRandom(seed)), test };
}

/** Repeated texts share a group, as they would in a project. */
export function buildBenchCorpus(rows: Rows, type: 'single' | 'multi' = 'single') {
  const labels = [...new Set(rows.flatMap((row) => row.labels))]
    .sort()
    .map((id) => ({ id, name: id, codes: [], phrases: [] }));
  const documents = rows.map((row) => ({ ...row, group: row.text }));
  return buildCorpus({ isExclusive: type === 'single', labels, settings: settingsSchema.parse({}) }, documents);
}

export function computeScores(model: ClassicModel, rows: Rows) {
  const { predict: prediction } = openModel(model);
  return computePointMetrics(
    rows.map(({ labels }) => labels),
    rows.map(({ text }) => prediction(text).labels),
  );
}

export function fitPeers(
  data: string,
  fits: (IndexSplit & { name: string })[],
): { seconds: number; accuracy: number }[] {
  const plan = join(createWorkDirectory('learners'), 'plan.json');
  writeFileSync(plan, JSON.stringify(fits));
  return runPeer('scikit-learn', 'learners.py', readFourClassRows(data), plan);
}
