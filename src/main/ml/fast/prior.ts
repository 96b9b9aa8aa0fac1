import { BIAS_COLUMN, BIAS_VALUE, LENGTH_COLUMN, LENGTH_SCALE, type FeatureSpace } from '../features/space.ts';
import {
  accumulateWeights,
  computeDotProduct,
  type SparseVector,
  rescaleVector,
  type WeightMatrix,
  createZeroWeights,
} from '../features/weights.ts';
import type { FastLearnerConfig } from './configs.ts';

/** The inputs of the fast learner that do not depend on decisions. */
export interface PriorContext {
  space: FeatureSpace;
  /** A sample of the pool, in random order. */
  pool: PriorExample[];
  config: FastLearnerConfig;
  isExclusive: boolean;
  /** For each output, words that describe it. */
  outputTexts: string[];
}

export interface PriorExample {
  features: SparseVector;
  /** The outputs that the rules suggest. */
  ruleOutputs: number[];
}

/** The value of a rule feature. A larger value makes decisions change the rule's weight faster. */
const RULE_VALUE = 0.4;
/** Cosine similarity to a pool's centroid has a standard deviation of about 1/15, so this scales it to about 1. */
const CENTROID_NORM = 15;

/** Returns `features` with an additional feature for each output that the rules suggest. */
export function appendRuleFeatures({ features, ruleOutputs }: PriorExample, space: FeatureSpace): SparseVector {
  if (!ruleOutputs.length) return features;
  const { length } = features.indices;
  const indices = new Int32Array(length + ruleOutputs.length);
  const values = new Float32Array(indices.length).fill(RULE_VALUE, length);
  indices.set(features.indices);
  values.set(features.values);
  ruleOutputs.forEach((output, index) => (indices[length + index] = space.columns + output));
  return { indices, values };
}

/** Adds the rule features' contributions to `margins`, without copying the feature vector. */
export function addRuleMargins(
  margins: Float32Array,
  ruleOutputs: number[],
  weights: WeightMatrix,
  space: FeatureSpace,
): Float32Array {
  for (const rule of ruleOutputs) {
    const offset = (space.columns + rule) * weights.width;
    for (let output = 0; output < margins.length; output++)
      margins[output] += RULE_VALUE * weights.values[offset + output];
  }
  return margins;
}

/** Returns prior weights that follow the rules, and otherwise make all labels equally likely. */
export function buildRulePrior({ space, outputTexts, config, isExclusive }: PriorContext): WeightMatrix {
  const outputCount = outputTexts.length;
  const weights = createZeroWeights(space.columns + outputCount, outputCount);
  const { width, values } = weights;
  const baseMargin = 2 / (isExclusive ? outputCount : Math.max(4, outputCount)) - 1;
  for (let output = 0; output < outputCount; output++) {
    values[BIAS_COLUMN * width + output] = baseMargin / BIAS_VALUE;
    for (let rule = 0; rule < outputCount; rule++) {
      const centredIndicator = Number(rule === output) - (isExclusive ? 1 / outputCount : 0);
      values[(space.columns + rule) * width + output] = (centredIndicator * config.ruleWeight) / RULE_VALUE;
    }
  }
  return weights;
}

/** Returns the rule prior, plus a term for each label that favours documents similar to its name. */
export function buildFullPrior(context: PriorContext): WeightMatrix {
  const { space, pool, outputTexts, config } = context;
  const weights = buildRulePrior(context);
  const outputCount = outputTexts.length;
  const centroid = new Float32Array(space.columns);
  for (const { features } of pool) {
    const { indices, values } = features;
    for (let index = 0; index < indices.length; index++) centroid[indices[index]] += values[index] / pool.length;
  }

  /**
   * Adds `amount` × `direction` to `output`, relative to the others. The bias keeps the centroid's margins unchanged.
   */
  function addDirection(output: number, direction: SparseVector, amount: number): void {
    const steps = new Float32Array(weights.width).fill(context.isExclusive ? -amount / outputCount : 0, 0, outputCount);
    steps[output] += amount;
    accumulateWeights(direction, weights, steps);
    const offset = computeDotProduct(
      direction.values,
      Float32Array.from(direction.indices, (column) => centroid[column]),
    );
    steps.forEach(
      (step, index) => (weights.values[BIAS_COLUMN * weights.width + index] -= (step * offset) / BIAS_VALUE),
    );
  }

  outputTexts.forEach((name, output) => addDirection(output, space.computeDirection(name), config.nameWeight));
  if (config.centroidWeight) {
    const values = centroid.slice().fill(0, 0, space.firstTermColumn);
    rescaleVector(values, CENTROID_NORM);
    values[LENGTH_COLUMN] = 0.5 / LENGTH_SCALE;
    addDirection(0, { indices: Int32Array.from(values.keys()), values }, 2 * config.centroidWeight);
  }
  return weights;
}
