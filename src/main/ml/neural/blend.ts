// Blends a fine-tuned network with a linear model on words. Their errors differ, so on few labels the blend is more
// accurate than either.
import { z } from 'zod';
import type { Targets } from '../learners/learner.ts';
import { computeProbabilities } from '../models/calibration.ts';
import type { ClassicModel } from '../models/model.ts';
import { decodeModel, encodeModel } from '../models/stored-model.ts';
import { computeCrossEntropy } from './validation-metrics.ts';

/** The prior mean of each slope. */
const PRIOR_SLOPE = 0.5;
const SLOPES = Array.from({ length: 25 }, (_, index) => index / 20);
/** The precision of the Gaussian prior on each slope. */
const PRIOR_PRECISION = 20;
const MIN_PROBABILITY = 1e-12;

export const blendSchema = z.object({
  /** Its classes are in the network's order. */
  words: z.codec(z.unknown(), z.custom<ClassicModel>(), { decode: decodeModel, encode: encodeModel }),
  /** The coefficients of the network's log-odds and of the linear model's. */
  slopes: z.array(z.number().min(0)).length(2),
});

type OutputSpace = Pick<Targets, 'multi' | 'classes'>;

/** Each member is rows × classes of probabilities, and so is the result. */
export function blendProbabilities(
  members: Float64Array[],
  slopes: number[],
  { multi, classes }: OutputSpace,
): Float64Array {
  const log = (probability: number): number => Math.log(Math.max(probability, MIN_PROBABILITY));
  const logits = members.map((member) =>
    member.map((probability) => log(probability) - (multi ? log(1 - probability) : 0)),
  );
  return computeProbabilities(logits, { slopes, biases: Array(classes).fill(0), caution: 0 }, multi);
}

/** Returns the maximum a posteriori slopes on held-out `targets`, by grid search. */
export function chooseSlopes(members: Float64Array[], targets: Targets): number[] {
  const pairs = SLOPES.flatMap((first) => SLOPES.map((second) => [first, second]));
  const costs = pairs.map(
    (slopes) =>
      computeCrossEntropy(blendProbabilities(members, slopes, targets), targets) * targets.labels.length +
      (PRIOR_PRECISION * Math.hypot(...slopes.map((slope) => slope - PRIOR_SLOPE)) ** 2) / 2,
  );
  return pairs[costs.indexOf(Math.min(...costs))];
}
