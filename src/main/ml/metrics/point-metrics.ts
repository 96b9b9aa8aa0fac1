type Key = string | number;

/** For each document, one label or a list of distinct labels. */
export type LabelAssignments = ArrayLike<Key | readonly Key[]>;

export interface PointMetrics {
  /** The fraction of documents whose labels match exactly. */
  accuracy: number;
  microPrecision: number;
  microRecall: number;
  microF1: number;
  /** Over the labels that occur on either side, as in scikit-learn. */
  macroF1: number;
}

const toLabelList = (labels: Key | readonly Key[]): readonly Key[] => (typeof labels === 'object' ? labels : [labels]);
const divideOrZero = (numerator: number, denominator: number): number => (denominator ? numerator / denominator : 0);

/** Computes metrics without intervals, for model selection. Metrics that users see always have intervals. */
export function computePointMetrics(truth: LabelAssignments, predicted: LabelAssignments): PointMetrics {
  const byLabel = new Map<Key, { hits: number; uses: number }>();
  const countLabel = (label: Key, hit: boolean): void => {
    const counts = byLabel.get(label) ?? { hits: 0, uses: 0 };
    counts.hits += Number(hit);
    counts.uses++;
    byLabel.set(label, counts);
  };
  let [exact, hits, actual, predictedCount] = [0, 0, 0, 0];
  for (let document = 0; document < truth.length; document++) {
    const [goldLabels, predictedLabels] = [toLabelList(truth[document]), toLabelList(predicted[document])];
    for (const label of goldLabels) countLabel(label, predictedLabels.includes(label));
    for (const label of predictedLabels) countLabel(label, goldLabels.includes(label));
    const shared = goldLabels.filter((label) => predictedLabels.includes(label)).length;
    exact += Number(shared === goldLabels.length && shared === predictedLabels.length);
    hits += shared;
    actual += goldLabels.length;
    predictedCount += predictedLabels.length;
  }
  const f1Sum = byLabel.values().reduce((sum, counts) => sum + counts.hits / counts.uses, 0);
  return {
    accuracy: divideOrZero(exact, truth.length),
    microPrecision: divideOrZero(hits, predictedCount),
    microRecall: divideOrZero(hits, actual),
    microF1: divideOrZero(2 * hits, actual + predictedCount),
    macroF1: divideOrZero(f1Sum, byLabel.size),
  };
}

/** The model selection criterion: the mean of micro- and macro-F1. */
export function computeSelectionScore(truth: LabelAssignments, predicted: LabelAssignments): number {
  const { microF1, macroF1 } = computePointMetrics(truth, predicted);
  return (microF1 + macroF1) / 2;
}
