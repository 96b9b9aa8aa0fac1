import { z } from 'zod';
import type { SparseMatrix } from '../sparse.ts';
import { type Learner, type BinaryProblem, buildBinaryProblems } from './learner.ts';
import { type LinearState, linearMethods, createLinearState } from './linear.ts';
import { transposeMatrix } from './transpose.ts';

const parameters = z.strictObject({
  c: z.number().positive().default(1),
  /** 0 is an L2 penalty, 1 is L1, and anything between is an elastic net. */
  l1Ratio: z.number().min(0).max(1).default(0),
  balanced: z.boolean().default(true),
});

const MAX_ITERATIONS = 100;
/** The solver stops when an iteration's gain is at most this fraction of the total gain. */
const TOLERANCE = 1e-4;
/** Keeps the bias finite for a class that every row has, or none. */
const BIAS_PENALTY = 1e-4;

/** The variables of one class. */
interface ClassBlock extends BinaryProblem {
  /** One for each column, then the bias. */
  weights: Float64Array;
  /** exp(margin) of each row. */
  odds: Float64Array;
}

/** A softmax is invariant to shifting a term's weights in all classes, and the L2 penalty is minimal at zero mean. */
function centreWeights(blocks: ClassBlock[]): void {
  const means = new Float64Array(blocks[0].weights.length);
  for (const { weights } of blocks)
    for (let index = 0; index < means.length; index++) means[index] += weights[index] / blocks.length;
  for (const { weights } of blocks) for (let index = 0; index < means.length; index++) weights[index] -= means[index];
}

/**
 * Proximal Newton steps for one class at a time, each solved by coordinate descent and checked by a line search
 * (Friedman et al. 2010; Yuan et al. 2012). It minimises Σ cost × loss + l1 × |w| + l2 × w² / 2.
 */
class ProximalNewtonSolver {
  readonly #byColumn: SparseMatrix;
  readonly #l1: number;
  readonly #l2: number;
  /** Two values per row: the gradient of the loss at the proposed weights, and its curvature. */
  readonly #quadratic: Float64Array;
  readonly #shifts: Float64Array;
  readonly #factors: Float64Array;
  readonly #proposal: Float64Array;

  constructor(x: SparseMatrix, l1Ratio: number) {
    this.#byColumn = transposeMatrix(x);
    this.#l1 = l1Ratio;
    this.#l2 = 1 - l1Ratio;
    this.#quadratic = new Float64Array(x.rows * 2);
    this.#shifts = new Float64Array(x.rows);
    this.#factors = new Float64Array(x.rows);
    this.#proposal = new Float64Array(x.columns + 1);
  }

  /** Fits a softmax over `blocks`, or a sigmoid if there is only one. */
  solve(blocks: ClassBlock[]): void {
    const totals = new Float64Array(this.#shifts.length);
    for (let iteration = 0, totalGain = 0; iteration < MAX_ITERATIONS; iteration++) {
      totals.fill(blocks.length === 1 ? 1 : 0);
      for (const { odds } of blocks) for (let row = 0; row < odds.length; row++) totals[row] += odds[row];
      const gain = blocks.reduce((sum, block) => sum + this.#updateBlock(block, totals), 0);
      if (blocks.length > 1 && !this.#l1) centreWeights(blocks);
      totalGain += gain;
      if (gain <= TOLERANCE * totalGain) break;
    }
  }

  #updateBlock(block: ClassBlock, totals: Float64Array): number {
    const { signs, costs, odds, weights } = block;
    const quadratic = this.#quadratic;
    const shifts = this.#shifts;
    for (let row = 0; row < odds.length; row++) {
      const probability = odds[row] / totals[row];
      shifts[row] = quadratic[2 * row] = costs[row] * (probability - (signs[row] > 0 ? 1 : 0));
      quadratic[2 * row + 1] = costs[row] * Math.max(probability * (1 - probability), 1e-5);
    }
    this.#proposal.set(weights);
    this.#sweepColumns(false);
    // Under an L1 penalty few weights are non-zero, so a second sweep over them is cheap.
    if (this.#l1) this.#sweepColumns(true);
    for (let row = 0; row < odds.length; row++)
      shifts[row] = (quadratic[2 * row] - shifts[row]) / quadratic[2 * row + 1];

    for (let stepSize = 1; stepSize > 1e-3; stepSize /= 2) {
      const gain = this.#computeGain(block, totals, stepSize);
      if (!(gain > 0)) continue;
      for (let index = 0; index < weights.length; index++)
        weights[index] += stepSize * (this.#proposal[index] - weights[index]);
      for (let row = 0; row < odds.length; row++) {
        totals[row] += odds[row] * (this.#factors[row] - 1);
        odds[row] *= this.#factors[row];
      }
      return gain;
    }
    return 0;
  }

  #sweepColumns(skipZeros: boolean): void {
    const { rows: columns, starts, indices, values } = this.#byColumn;
    const quadratic = this.#quadratic;
    const proposal = this.#proposal;
    const [l1, l2] = [this.#l1, this.#l2];
    this.#updateBias();
    for (let column = 0; column < columns; column++) {
      const weight = proposal[column];
      if (skipZeros && weight === 0) continue;
      const start = starts[column];
      const end = starts[column + 1];
      let gradient = l2 * weight;
      let curvature = l2 + 1e-12;
      for (let index = start; index < end; index++) {
        const offset = 2 * indices[index];
        const value = values[index];
        gradient += value * quadratic[offset];
        curvature += value * value * quadratic[offset + 1];
      }
      const unpenalised = curvature * weight - gradient;
      proposal[column] =
        unpenalised > l1 ? (unpenalised - l1) / curvature : unpenalised < -l1 ? (unpenalised + l1) / curvature : 0;
      const delta = proposal[column] - weight;
      if (delta === 0) continue;
      for (let index = start; index < end; index++) {
        const offset = 2 * indices[index];
        quadratic[offset] += delta * values[index] * quadratic[offset + 1];
      }
    }
  }

  #updateBias(): void {
    const quadratic = this.#quadratic;
    const bias = this.#proposal.length - 1;
    let gradient = BIAS_PENALTY * this.#proposal[bias];
    let curvature = BIAS_PENALTY;
    for (let offset = 0; offset < quadratic.length; offset += 2) {
      gradient += quadratic[offset];
      curvature += quadratic[offset + 1];
    }
    const delta = -gradient / curvature;
    this.#proposal[bias] += delta;
    for (let offset = 0; offset < quadratic.length; offset += 2) quadratic[offset] += delta * quadratic[offset + 1];
  }

  /** Returns the decrease in the objective for a step of `stepSize` towards the proposal. */
  #computeGain({ signs, costs, odds, weights }: ClassBlock, totals: Float64Array, stepSize: number): number {
    let gain = 0;
    for (let row = 0; row < odds.length; row++) {
      const shift = stepSize * this.#shifts[row];
      const factor = (this.#factors[row] = Math.exp(shift));
      gain += costs[row] * ((signs[row] > 0 ? shift : 0) - Math.log1p((odds[row] / totals[row]) * (factor - 1)));
    }
    const bias = weights.length - 1;
    for (let index = 0; index <= bias; index++) {
      const before = weights[index];
      const after = before + stepSize * (this.#proposal[index] - before);
      const squaredDecrease = (before * before - after * after) / 2;
      gain +=
        index === bias
          ? BIAS_PENALTY * squaredDecrease
          : this.#l2 * squaredDecrease + this.#l1 * (Math.abs(before) - Math.abs(after));
    }
    return Number.isFinite(gain) ? gain : 0;
  }
}

export const logistic: Learner<z.infer<typeof parameters>, LinearState> = {
  ...linearMethods,
  title: 'Logistic regression',
  parameters,
  getGrid: () => [0.3, 1, 3, 10].flatMap((c) => [0, 0.5, 1].map((l1Ratio) => ({ c, l1Ratio }))),

  fit(x, targets, options) {
    const solver = new ProximalNewtonSolver(x, options.l1Ratio);
    const blocks = buildBinaryProblems(targets, options).map((problem) => ({
      ...problem,
      weights: new Float64Array(x.columns + 1),
      odds: new Float64Array(x.rows).fill(1),
    }));
    if (targets.multi) for (const block of blocks) solver.solve([block]);
    else solver.solve(blocks);
    return createLinearState(
      blocks.map(({ weights }) => weights),
      targets.multi,
    );
  },
};
