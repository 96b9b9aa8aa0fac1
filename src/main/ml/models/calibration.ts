import { countClassSizes, type Targets } from '../learners/learner.ts';
import {
  type Coefficients,
  fitDenseLogistic,
  normalizeLogits,
  sigmoid,
  sumCrossEntropy,
} from '../solvers/dense-logistic.ts';

/** A logit is the sum of each learner's margin times its slope, plus the class's bias. */
export interface Calibration extends Coefficients {
  /** How strongly logits above DAMPING_THRESHOLD are damped. Errors are more frequent there than a linear fit predicts. */
  caution: number;
}

/** The prior for standardised margins. It keeps a few documents from making a model overconfident. */
const PRIOR = { slopePrecision: 0.5, biasPrecision: 0.2, minSlope: 0.01 };
const DAMPING_STRENGTHS = [0, 0.1, 0.2, 0.4, 0.8, 1.6];
const DAMPING_THRESHOLD = 1.5;

/** Damps high probabilities in place. Unless `multi`, the row's other classes are rescaled to keep its sum at 1. */
function dampProbabilities(cells: Float64Array, classCount: number, multi: boolean, caution: number): Float64Array {
  const threshold = sigmoid(DAMPING_THRESHOLD);
  for (let cell = 0; caution && cell < cells.length; cell++) {
    if (cells[cell] <= threshold) continue;
    const complement = Math.max(1 - cells[cell], Number.EPSILON);
    const excess = Math.log(cells[cell] / complement) - DAMPING_THRESHOLD;
    const damped = sigmoid(DAMPING_THRESHOLD + Math.log1p(caution * excess) / caution);
    const start = cell - (cell % classCount);
    for (let other = start; !multi && other < start + classCount; other++) cells[other] *= (1 - damped) / complement;
    cells[cell] = damped;
  }
  return cells;
}

/** Converts each learner's `margins` to rows × classes probabilities. */
export function computeProbabilities(margins: Float64Array[], calibration: Calibration, multi: boolean): Float64Array {
  const { slopes, biases, caution } = calibration;
  const logits = new Float64Array(margins[0].length);
  for (let cell = 0; cell < logits.length; cell++) {
    logits[cell] = biases[cell % biases.length];
    for (let member = 0; member < slopes.length; member++) logits[cell] += slopes[member] * margins[member][cell];
  }
  return dampProbabilities(normalizeLogits(logits, biases.length, multi), biases.length, multi, caution);
}

/** Centres each class's margins, and scales all to unit standard deviation. */
function standardiseMargins(
  margins: Float64Array,
  { multi, classes }: Targets,
): { values: Float64Array; means: Float64Array; scale: number } {
  const means = new Float64Array(classes);
  margins.forEach((margin, cell) => (means[cell % classes] += (margin * classes) / margins.length));
  const values = margins.map((margin, cell) => margin - means[cell % classes]);
  // A softmax is invariant to the mean of a row.
  for (let start = 0; !multi && start < values.length; start += classes) {
    let mean = 0;
    for (let cell = start; cell < start + classes; cell++) mean += values[cell] / classes;
    for (let cell = start; cell < start + classes; cell++) values[cell] -= mean;
  }
  const deviation = Math.sqrt(values.reduce((sum, value) => sum + value * value, 0) / values.length);
  const scale = deviation > 1e-6 ? deviation : 1;
  return { values: values.map((value) => value / scale), means, scale };
}

/**
 * Fits slopes and biases to held-out `margins`: Platt scaling for one learner, stacking for several.
 * `loss` is the cross-entropy per document.
 */
export function fitCalibration(margins: Float64Array[], targets: Targets): Calibration & { loss: number } {
  const { multi, classes } = targets;
  const rowCount = targets.labels.length;
  const members = margins.map((memberMargins) => standardiseMargins(memberMargins, targets));
  const labels = new Uint8Array(rowCount * classes);
  targets.labels.forEach((rowLabels, row) => rowLabels.forEach((label) => (labels[row * classes + label] = 1)));
  const features = new Float64Array(labels.length * members.length);
  members.forEach(({ values }, member) =>
    values.forEach((value, cell) => (features[cell * members.length + member] = value)),
  );

  const problem = { features, labels, multi };
  const fit = fitDenseLogistic(problem, {
    ...PRIOR,
    slopes: members.map(() => 1 / members.length),
    biases: Array.from(countClassSizes(targets), (size) =>
      Math.log((size + 0.5) / (multi ? rowCount - size + 0.5 : 1)),
    ),
  });

  const slopes = members.map(({ scale }, member) => fit.slopes[member] / scale);
  const biases = fit.biases.map((bias, label) =>
    members.reduce((sum, { means }, member) => sum - slopes[member] * means[label], bias),
  );
  const losses = DAMPING_STRENGTHS.map((caution) =>
    sumCrossEntropy(dampProbabilities(fit.probabilities.slice(), classes, multi, caution), problem),
  );
  const loss = Math.min(...losses);
  return { slopes, biases, caution: DAMPING_STRENGTHS[losses.indexOf(loss)], loss: loss / rowCount };
}
