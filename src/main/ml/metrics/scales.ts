import type { LabelMetric, OverallMetric } from '../../../shared/evaluation.ts';
import type { CaseTable, CaseCell } from './cases.ts';
import type { MetricScale } from './intervals.ts';
import type { LabelValues } from './label-metrics.ts';
import { mapMetrics } from './metrics.ts';

/** The sample size, in groups, of each metric of one label. */
export function countLabelUnits({ groups, groupCount }: CaseTable, cells: CaseCell[]): LabelValues {
  const countGroups = (predicate: (cell: CaseCell) => boolean): number =>
    new Set(cells.filter(predicate).map((cell) => groups[cell.document])).size;
  const positive = countGroups((cell) => cell.gold);
  const either = countGroups((cell) => cell.gold || cell.suggested);
  const negative = Math.max(groupCount - positive, 1);
  const rarer = Math.min(positive, negative);
  return {
    precision: countGroups((cell) => cell.suggested),
    recall: positive,
    specificity: negative,
    f1: either,
    f2: either,
    accuracy: groupCount,
    // An error moves MCC by about half as much of its range as it moves a proportion.
    mcc: 2 * rarer,
    auroc: rarer,
    averagePrecision: positive,
    brier: groupCount,
    crossEntropy: groupCount,
  };
}

/** Kish's effective sample size of a weighted mean over labels. A rare label with a large weight reduces it. */
export function computeEffectiveSampleSize(
  labels: LabelValues[],
  getWeight: (label: number, units: number) => number,
): LabelValues {
  return mapMetrics((metric) => {
    let [sum, variance] = [0, 0];
    labels.forEach(({ [metric]: units }, label) => {
      if (!units) return;
      sum += getWeight(label, units);
      variance += getWeight(label, units) ** 2 / units;
    });
    return variance && sum ** 2 / variance;
  });
}

export function getLabelScale(metric: LabelMetric, units: number): MetricScale {
  return { min: metric === 'mcc' ? -1 : 0, max: metric === 'crossEntropy' ? Infinity : 1, units };
}

export function getOverallScale(metric: OverallMetric, { columns, groupCount }: CaseTable): MetricScale {
  const unitScale = { min: 0, max: 1, units: groupCount };
  switch (metric) {
    case 'mcc':
    case 'crossEntropy':
      return getLabelScale(metric, groupCount);
    case 'brier':
      return { ...unitScale, max: columns.size === 2 ? 1 : Infinity };
    case 'coverage':
      return { ...unitScale, max: columns.size };
    case 'hammingLoss':
      return { ...unitScale, units: groupCount * columns.size };
    default:
      return unitScale;
  }
}
