// The solver of every SVM: dual coordinate descent with shrinking (Hsieh et al. 2008).
import { createSeededRandom, shuffleInPlace } from '../../../shared/random.ts';
import {
  accumulateWeights,
  computeDotProduct,
  type SparseVector,
  multiplyWeights,
  type WeightMatrix,
} from '../features/weights.ts';

/** A row is shrunk when each of its duals is at a bound, and the gradient holds it there by at least this much. */
const SHRINKING_GRADIENT = 0.2;

/** The model that the solver updates in place. It is a weighted sum of the training rows. */
export interface DualModel {
  /** The length of `margins` and `steps`: the number of outputs, with any padding. */
  width: number;
  computeMargins(row: number, margins: Float32Array): void;
  /** The inner product of `row` with itself. */
  getSquaredNorm(row: number): number;
  /** Adds `steps[output]` times `row` to each output. */
  addRow(row: number, steps: Float32Array): void;
}

export interface DualProblem {
  outputCount: number;
  /** Rows × outputs, from -1 to 1. */
  targets: Float32Array;
  /** Rows × outputs: the weight of each loss term. */
  costs: Float32Array;
}

export interface DualOptions {
  /** `squared` is error² / 2. The hinge losses count an error only where the margin falls short of its target. */
  loss: 'squared' | 'squared-hinge' | 'hinge';
  maxPasses: number;
  /** The solver stops when no projected gradient in a pass exceeds this. */
  tolerance: number;
  /** Smaller gradients cause no update, for models whose `addRow` is expensive. */
  minGradient?: number;
  /** Whether convergence must be confirmed by a pass that includes the shrunk rows. */
  recheck: boolean;
  seed: number;
}

/** A linear model over `rows`. The initial `weights` are the prior mean. Without `biases` it has no intercept. */
export function createLinearModel(rows: SparseVector[], weights: WeightMatrix, biases?: Float64Array): DualModel {
  const squaredNorms = rows.map(({ values }) => computeDotProduct(values, values) + (biases ? 1 : 0));
  return {
    width: weights.width,
    computeMargins(row, margins): void {
      multiplyWeights(rows[row], weights, margins);
      if (biases) for (let output = 0; output < biases.length; output++) margins[output] += biases[output];
    },
    getSquaredNorm: (row) => squaredNorms[row],
    addRow(row, steps): void {
      accumulateWeights(rows[row], weights, steps);
      if (biases) for (let output = 0; output < biases.length; output++) biases[output] += steps[output];
    },
  };
}

/** Fits all outputs of `model` in the same passes over the rows. Returns the signed duals, rows × outputs. */
export function solveDual(model: DualModel, problem: DualProblem, options: DualOptions): Float32Array {
  const { outputCount, targets, costs } = problem;
  const { loss, maxPasses, tolerance, minGradient = 0, recheck } = options;
  const hasLowerBound = loss !== 'squared';
  const hasUpperBound = loss === 'hinge';
  const duals = new Float32Array(targets.length);
  const margins = new Float32Array(model.width);
  const steps = new Float32Array(model.width);
  const random = createSeededRandom(options.seed);
  const allRows = Array.from({ length: targets.length / outputCount }, (_, row) => row);
  let maxGradient = 0;

  /** Minimises over the duals of `row`. Returns false if the row can be shrunk. */
  function updateRow(row: number): boolean {
    model.computeMargins(row, margins);
    let isActive = !hasLowerBound;
    let hasChanged = false;
    for (let output = 0, cell = row * outputCount; output < outputCount; output++, cell++) {
      const target = targets[cell];
      const dual = duals[cell];
      const ridge = hasUpperBound ? 0 : 1 / costs[cell];
      const residual = target - margins[output] - dual * ridge;
      const upperBound = hasUpperBound ? costs[cell] : Infinity;
      const isBlocked = residual * target < 0 ? hasLowerBound && dual === 0 : dual * target >= upperBound;
      const gradient = Math.abs(residual);
      isActive ||= !isBlocked || gradient < SHRINKING_GRADIENT;
      steps[output] = 0;
      if (isBlocked || gradient < minGradient) continue;

      let step = residual / Math.max(model.getSquaredNorm(row) + ridge, 1e-6);
      if (hasLowerBound && (dual + step) * target < 0) step = -dual;
      else if ((dual + step) * target > upperBound) step = upperBound * target - dual;
      duals[cell] += step;
      steps[output] = step;
      hasChanged = true;
      maxGradient = Math.max(maxGradient, gradient);
    }
    if (hasChanged) model.addRow(row, steps);
    return isActive;
  }

  let activeRows = allRows.slice();
  for (let pass = 0; pass < maxPasses; pass++) {
    const isFullPass = activeRows.length === allRows.length;
    maxGradient = 0;
    activeRows = shuffleInPlace(activeRows, random).filter((row) => updateRow(row) || pass === 0);
    if (maxGradient > tolerance) continue;
    if (isFullPass || !recheck) break;
    activeRows = allRows.slice();
  }
  return duals;
}
