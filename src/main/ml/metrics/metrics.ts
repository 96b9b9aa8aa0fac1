import { type Average, type LabelMetric, labelMetrics, type OverallMetric } from '../../../shared/evaluation.ts';
import { compareByScore, type CaseTable } from './cases.ts';
import { computeDocumentMetrics, type OverallValues } from './document-metrics.ts';
import { type LabelMetricValues, createLabelScorer, type LabelValues } from './label-metrics.ts';

export interface MetricValues extends Record<Average, LabelValues> {
  overall: OverallValues;
  /** In the order of the table's columns. */
  labels: LabelMetricValues[];
}

export function mapMetrics<Value>(getValue: (metric: LabelMetric) => Value): Record<LabelMetric, Value> {
  return Object.fromEntries(labelMetrics.map((metric) => [metric, getValue(metric)])) as Record<LabelMetric, Value>;
}

/** Prepares every metric of a table. The function that it returns counts each document `weights[document]` times. */
export function createTableScorer(table: CaseTable): (weights: Int32Array) => MetricValues {
  const columns = [...table.columns.values()];
  const byLabel = columns.map(createLabelScorer);
  const pooled = createLabelScorer(columns.flat().sort(compareByScore));
  const values = computeDocumentMetrics(table);
  const means = (Object.keys(values[0]) as OverallMetric[]).map(
    (metric) => [metric, Float64Array.from(values, (value) => value[metric]!)] as const,
  );

  return (weights) => {
    let total = 0;
    for (let document = 0; document < weights.length; document++) total += weights[document];
    const labels = byLabel.map((measure) => measure(weights, total));
    const overall: OverallValues = {};
    for (const [metric, perDocument] of means) overall[metric] = computeWeightedSum(perDocument, weights) / total;
    if (table.single) overall.mcc = computeMulticlassMcc(labels, total);
    return { overall, labels, micro: pooled(weights, total * columns.length), ...computeAverages(labels) };
  };
}

function computeWeightedSum(values: Float64Array, weights: Int32Array): number {
  let sum = 0;
  for (let index = 0; index < values.length; index++) sum += values[index] * weights[index];
  return sum;
}

/**
 * Averages run over the labels that are gold or suggested somewhere. A metric that is not defined for one of them
 * counts as 0, so never suggesting a label cannot raise precision. Only a ranking that cannot be scored is left out.
 */
function computeAverages(labels: LabelMetricValues[]): Record<'macro' | 'weighted', LabelValues> {
  const used = labels.filter((label) => label.support + label.suggested > 0);
  const [macro, weighted] = [{} as LabelValues, {} as LabelValues];
  for (const metric of labelMetrics) {
    const isRankingMetric = metric === 'auroc' || metric === 'averagePrecision';
    let [sum, count, weightedSum, support] = [0, 0, 0, 0];
    for (const label of used) {
      const value = label[metric];
      if (isRankingMetric && Number.isNaN(value)) continue;
      sum += value || 0;
      count++;
      weightedSum += (value || 0) * label.support;
      support += label.support;
    }
    macro[metric] = sum / count;
    weighted[metric] = weightedSum / support;
  }
  return { macro, weighted };
}

/** Gorodkin's generalisation of Matthews' coefficient. */
function computeMulticlassMcc(labels: LabelMetricValues[], total: number): number {
  let [correctCount, chance, goldSquares, suggestedSquares] = [0, 0, 0, 0];
  for (const { found, support, suggested } of labels) {
    correctCount += found;
    chance += support * suggested;
    goldSquares += support ** 2;
    suggestedSquares += suggested ** 2;
  }
  return (correctCount * total - chance) / Math.sqrt((total ** 2 - goldSquares) * (total ** 2 - suggestedSquares));
}
