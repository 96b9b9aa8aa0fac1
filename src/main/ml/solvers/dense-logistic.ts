// Logistic regression on a few dense features with a Gaussian prior, by Newton's method. It calibrates margins, stacks
// learners and fits the code reranker. The `logistic` learner is for sparse terms, where a Hessian would be too large.

const MAX_STEPS = 40;
const DEFAULT_TOLERANCE = 1e-5;
const MAX_SWEEPS = 1000;
const SWEEP_TOLERANCE = 1e-7;
const ROWS_PER_YIELD = 1000;

/** The logit of a class is its features times `slopes`, which all classes share, plus the class's bias. */
export interface Coefficients {
  slopes: number[];
  biases: number[];
}

export interface DenseProblem {
  /** Rows × classes × features. */
  features: Float64Array;
  /** Rows × classes: 1 where the row has the class. */
  labels: Uint8Array;
  /** Whether each class is independent. Otherwise a row has exactly one. */
  multi: boolean;
  /** Fitting stops when a step lowers the loss by less than this fraction. */
  tolerance?: number;
}

/** The coefficients are the prior's means. */
export interface GaussianPrior extends Coefficients {
  slopePrecision: number;
  biasPrecision: number;
  minSlope: number;
}

/** The gradient and Hessian of the loss. The biases' block of the Hessian is bounded by its diagonal. */
interface Derivatives {
  slopeGradient: Float64Array;
  biasGradient: Float64Array;
  /** Features × features. Only the lower triangle is set. */
  slopeHessian: Float64Array;
  /** Classes × features. */
  crossHessian: Float64Array;
  biasHessian: Float64Array;
}

export function sigmoid(logit: number): number {
  return 1 / (1 + Math.exp(-logit));
}

/** Converts rows × classes logits to probabilities in place: a sigmoid of each if `multi`, or else a softmax by row. */
export function normalizeLogits<Cells extends Float32Array | Float64Array>(
  cells: Cells,
  classCount: number,
  multi: boolean,
): Cells {
  if (multi) {
    for (let cell = 0; cell < cells.length; cell++) cells[cell] = sigmoid(cells[cell]);
    return cells;
  }
  for (let start = 0, end = classCount; start < cells.length; start = end, end += classCount) {
    let max = -Infinity;
    let sum = 0;
    for (let cell = start; cell < end; cell++) max = Math.max(max, cells[cell]);
    for (let cell = start; cell < end; cell++) sum += cells[cell] = Math.exp(cells[cell] - max);
    for (let cell = start; cell < end; cell++) cells[cell] /= sum;
  }
  return cells;
}

/** The cross-entropy of `probabilities`, summed over the rows. */
export function sumCrossEntropy(probabilities: Float64Array, { labels, multi }: DenseProblem): number {
  let sum = 0;
  for (let cell = 0; cell < labels.length; cell++) {
    if (labels[cell] || multi) sum -= Math.log(1e-300 + (labels[cell] ? probabilities[cell] : 1 - probabilities[cell]));
  }
  return sum;
}

export interface DenseFit extends Coefficients {
  /** Rows × classes, for the training rows. */
  probabilities: Float64Array;
  /** Cross-entropy plus the prior's penalty. */
  loss: number;
}

function evaluateFit(problem: DenseProblem, prior: GaussianPrior, slopes: number[], biases: number[]): DenseFit {
  const { features, labels, multi } = problem;
  const logits = new Float64Array(labels.length);
  for (let cell = 0, label = 0, offset = 0; cell < logits.length; cell++) {
    let logit = biases[label];
    if (++label === biases.length) label = 0;
    for (let feature = 0; feature < slopes.length; feature++) logit += slopes[feature] * features[offset++];
    logits[cell] = logit;
  }
  const probabilities = normalizeLogits(logits, biases.length, multi);
  const sumSquaredDistances = (values: number[], means: number[]): number =>
    values.reduce((sum, value, index) => sum + (value - means[index]) ** 2, 0);
  const penalty =
    prior.slopePrecision * sumSquaredDistances(slopes, prior.slopes) +
    prior.biasPrecision * sumSquaredDistances(biases, prior.biases);
  return { slopes, biases, probabilities, loss: penalty / 2 + sumCrossEntropy(probabilities, problem) };
}

function differentiatePrior({ slopes, biases }: Coefficients, prior: GaussianPrior): Derivatives {
  const slopeHessian = new Float64Array(slopes.length ** 2);
  for (const feature of slopes.keys()) slopeHessian[feature * slopes.length + feature] = prior.slopePrecision;
  return {
    slopeGradient: Float64Array.from(slopes, (slope, index) => prior.slopePrecision * (slope - prior.slopes[index])),
    biasGradient: Float64Array.from(biases, (bias, index) => prior.biasPrecision * (bias - prior.biases[index])),
    slopeHessian,
    crossHessian: new Float64Array(biases.length * slopes.length),
    biasHessian: new Float64Array(biases.length).fill(prior.biasPrecision),
  };
}

/** Adds to `derivatives` the terms of up to ROWS_PER_YIELD rows, starting at `firstRow`. */
function addRowDerivatives(
  derivatives: Derivatives,
  { features, labels, multi }: DenseProblem,
  probabilities: Float64Array,
  firstRow: number,
): void {
  const { slopeGradient, biasGradient, slopeHessian, crossHessian, biasHessian } = derivatives;
  const featureCount = slopeGradient.length;
  const classCount = biasGradient.length;
  // A softmax depends only on each feature's distance from its expectation over the row's classes.
  const expectations = new Float64Array(featureCount);
  const nonZeroFeatures = new Int32Array(featureCount);
  const nonZeroValues = new Float64Array(featureCount);
  const end = Math.min(labels.length, (firstRow + ROWS_PER_YIELD) * classCount);
  for (let start = firstRow * classCount; start < end; start += classCount) {
    for (let feature = 0; !multi && feature < featureCount; feature++) {
      expectations[feature] = 0;
      for (let cell = start; cell < start + classCount; cell++) {
        expectations[feature] += probabilities[cell] * features[cell * featureCount + feature];
      }
    }
    for (let label = 0, cell = start; label < classCount; label++, cell++) {
      const error = probabilities[cell] - labels[cell];
      const variance = probabilities[cell] * (multi ? 1 - probabilities[cell] : 1);
      biasGradient[label] += error;
      biasHessian[label] += variance;
      for (let feature = 0, count = 0; feature < featureCount; feature++) {
        const value = features[cell * featureCount + feature] - expectations[feature];
        if (value === 0) continue;
        nonZeroFeatures[count] = feature;
        nonZeroValues[count++] = value;
        slopeGradient[feature] += error * value;
        crossHessian[label * featureCount + feature] += variance * value;
        for (let index = 0; index < count; index++) {
          slopeHessian[feature * featureCount + nonZeroFeatures[index]] += variance * value * nonZeroValues[index];
        }
      }
    }
  }
}

/** Eliminates the biases, then solves for the slopes by Gauss-Seidel, which can keep each step above its `minSteps`. */
function solveNewtonStep(derivatives: Derivatives, minSteps: number[]): Coefficients {
  const { slopeGradient, biasGradient, slopeHessian, crossHessian, biasHessian } = derivatives;
  const featureCount = slopeGradient.length;
  for (let label = 0; label < biasGradient.length; label++) {
    for (let row = 0; row < featureCount; row++) {
      const factor = crossHessian[label * featureCount + row] / biasHessian[label];
      slopeGradient[row] -= factor * biasGradient[label];
      for (let column = 0; column <= row; column++) {
        slopeHessian[row * featureCount + column] -= factor * crossHessian[label * featureCount + column];
        slopeHessian[column * featureCount + row] = slopeHessian[row * featureCount + column];
      }
    }
  }
  const slopes = minSteps.map(() => 0);
  for (let sweep = 0, maxChange = Infinity; sweep < MAX_SWEEPS && maxChange > SWEEP_TOLERANCE; sweep++) {
    maxChange = 0;
    for (let row = 0; row < featureCount; row++) {
      let gradient = slopeGradient[row];
      for (let column = 0; column < featureCount; column++) {
        gradient += slopeHessian[row * featureCount + column] * slopes[column];
      }
      const step = Math.max(minSteps[row], slopes[row] - gradient / slopeHessian[row * featureCount + row]);
      maxChange = Math.max(maxChange, Math.abs(step - slopes[row]));
      slopes[row] = step;
    }
  }
  const biases = Array.from(
    biasGradient,
    (gradient, label) =>
      -slopes.reduce((sum, step, feature) => sum + step * crossHessian[label * featureCount + feature], gradient) /
      biasHessian[label],
  );
  return { slopes, biases };
}

/** Finds the coefficients of highest posterior probability. Yields between batches of rows, so a caller can pause. */
export function* fitDenseLogisticInSteps(problem: DenseProblem, prior: GaussianPrior): Generator<void, DenseFit> {
  const rowCount = problem.labels.length / prior.biases.length;
  let best = evaluateFit(problem, prior, prior.slopes, prior.biases);
  for (let iteration = 0; iteration < MAX_STEPS; iteration++) {
    const previous = best;
    const derivatives = differentiatePrior(previous, prior);
    for (let row = 0; row < rowCount; row += ROWS_PER_YIELD) {
      yield addRowDerivatives(derivatives, problem, previous.probabilities, row);
    }
    const step = solveNewtonStep(
      derivatives,
      previous.slopes.map((slope) => prior.minSlope - slope),
    );
    for (let stepSize = 1; best === previous && stepSize > 1e-4; stepSize /= 2) {
      const slopes = previous.slopes.map((slope, feature) => slope + stepSize * step.slopes[feature]);
      const biases = previous.biases.map((bias, label) => bias + stepSize * step.biases[label]);
      const candidate = evaluateFit(problem, prior, slopes, biases);
      if (candidate.loss < previous.loss) best = candidate;
      yield;
    }
    if (previous.loss - best.loss <= (problem.tolerance ?? DEFAULT_TOLERANCE) * best.loss) break;
  }
  return best;
}

/** Runs `fitDenseLogisticInSteps` without pausing. */
export function fitDenseLogistic(problem: DenseProblem, prior: GaussianPrior): DenseFit {
  const steps = fitDenseLogisticInSteps(problem, prior);
  for (;;) {
    const step = steps.next();
    if (step.done) return step.value;
  }
}
