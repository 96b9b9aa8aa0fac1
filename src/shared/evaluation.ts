/** A metric with its 95% confidence interval. */
export interface Estimate {
  value: number;
  low: number;
  high: number;
}

/** The metrics that are given per label and averaged, with their titles. */
export const labelMetricTitles = {
  precision: 'Precision',
  recall: 'Recall',
  specificity: 'Specificity',
  f1: 'F1',
  f2: 'F2',
  accuracy: 'Accuracy',
  mcc: 'MCC',
  auroc: 'AUROC',
  averagePrecision: 'Average precision',
  brier: 'Brier score',
  crossEntropy: 'Cross-entropy',
} as const;

/** The metrics of whole answers. A Padua task has the first two, single-label tasks the next four, and others accuracy and the rest. */
const overallMetricTitles = {
  riskSensitivity: 'High-risk sensitivity',
  riskSpecificity: 'High-risk specificity',
  accuracy: 'Accuracy',
  mcc: 'MCC',
  brier: 'Brier score',
  crossEntropy: 'Cross-entropy',
  precisionAt1: 'Precision at 1',
  precisionAt3: 'Precision at 3',
  precisionAt5: 'Precision at 5',
  precisionAt8: 'Precision at 8',
  hammingLoss: 'Hamming loss',
  oneError: 'One-error',
  rankingLoss: 'Ranking loss',
  coverage: 'Coverage',
} as const;

export const averageTitles = { macro: 'Macro average', micro: 'Micro average', weighted: 'Weighted average' } as const;

export type LabelMetric = keyof typeof labelMetricTitles;
export type OverallMetric = keyof typeof overallMetricTitles;
export type Average = keyof typeof averageTitles;

export const labelMetrics = Object.keys(labelMetricTitles) as LabelMetric[];

/** Null stands for a metric that the documents do not define, such as the precision of a label never suggested. */
export type LabelEstimates = Record<LabelMetric, Estimate | null>;

export type Point = [x: number, y: number];

/** In a single-label task, "none of these" is scored as one more label, under this id. */
export const NONE = '';
export const NONE_NAME = 'None of these';

export interface LabelResult {
  id: string;
  name: string;
  /** Documents that have the label in gold. */
  support: number;
  found: number;
  wronglySuggested: number;
  /** Null while too few patients have the label. */
  figures: LabelEstimates | null;
  /** The estimated number of additional documents needed for enough support, at the label's rate so far. */
  needed: number;
}

/** Its estimate is the fraction of correct predictions. */
export interface CalibrationBin extends Estimate {
  /** The mean probability that the model gave. */
  probability: number;
  count: number;
}

export interface MetricEstimates extends Record<Average, LabelEstimates> {
  overall: Partial<Record<OverallMetric, Estimate | null>>;
  /** The accuracy of always giving the commonest answer. */
  baselineAccuracy: number;
  labels: LabelResult[];
  /** In a single-label task: counts by gold label, then by suggested label, in the order of `labels`. */
  confusion: number[][] | null;
  curves: { name: string; roc: Point[]; precisionRecall: Point[] }[];
  calibration: CalibrationBin[];
}

/** A model's metrics on a set of gold documents. It contains no per-document data. */
export interface Evaluation {
  documents: number;
  /** Patients or duplicate groups, which are what the intervals resample. */
  groups: number;
  /** Null if there are too few documents to compute metrics. `shortfall` then gives the reason. */
  figures: MetricEstimates | null;
  /** Also set beside `figures` when some labels are too rare to be scored. */
  shortfall: { explanation: string; needed: number } | null;
}

export function formatFigure(value: number): string {
  // A `value` below 1 must not be rounded up to 1.
  return (value < 1 ? Math.min(value, 0.999) : value).toFixed(value < 10 ? 3 : 1).replace('-0.000', '0.000');
}

export function formatInterval({ low, high }: Estimate, separator = ' to '): string {
  return formatFigure(low) + separator + formatFigure(high);
}

export function formatEstimate(estimate: Estimate | null | undefined): string {
  return estimate ? `${formatFigure(estimate.value)} (${formatInterval(estimate)})` : 'not defined';
}

/** A code set has thousands of labels. The commonest are shown, and the JSON has them all. */
const MAX_VISIBLE_LABELS = 50;

export const selectVisibleLabels = ({ labels, confusion }: MetricEstimates): LabelResult[] =>
  confusion ? labels : labels.slice(0, MAX_VISIBLE_LABELS);

/** Returns a model's summary metrics, as [title, estimate] pairs. */
export function getSummaryMetrics({ overall, macro, micro, confusion }: MetricEstimates): [string, Estimate | null][] {
  const { accuracy = null, ...others } = overall;
  return [
    [confusion ? 'Accuracy' : 'Exact-match accuracy', accuracy],
    ['Macro F1', macro.f1],
    confusion ? ['Macro AUROC', macro.auroc] : ['Micro F1', micro.f1],
    ...Object.entries(others).map(([metric, estimate]): [string, Estimate | null] => [
      overallMetricTitles[metric as OverallMetric],
      estimate,
    ]),
  ];
}

export const describeBaseline = ({ baselineAccuracy }: MetricEstimates): string =>
  `Always giving the commonest answer would have an accuracy of ${formatFigure(baselineAccuracy)}.`;
