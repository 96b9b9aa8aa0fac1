import normalQuantile from '@stdlib/stats-base-dists-normal-quantile';
import type { Estimate } from '../../../shared/evaluation.ts';
import { createSeededRandom } from '../../../shared/random.ts';

export const BOOTSTRAP_SAMPLES = 1000;
const TAIL_PROBABILITY = 0.025;

/** Draws groups with replacement, and yields how often each document was drawn. The array is reused. */
export function* generateResamples(groups: Int32Array, groupCount: number, seed: number): Generator<Int32Array> {
  const random = createSeededRandom(seed);
  const draws = new Int32Array(groupCount);
  const weights = new Int32Array(groups.length);
  const resample = (): Int32Array => {
    draws.fill(0);
    for (let draw = 0; draw < groupCount; draw++) draws[Math.floor(random() * groupCount)]++;
    for (let document = 0; document < groups.length; document++) weights[document] = draws[groups[document]];
    return weights;
  };
  for (let sample = 0; sample < BOOTSTRAP_SAMPLES; sample++) yield resample();
}

/** The largest fraction of a population that `units` independent draws could plausibly all miss: about 3.7 / units. */
export function estimateUnseenFraction(units: number): number {
  return 1 - TAIL_PROBABILITY ** (1 / units);
}

export interface MetricScale {
  min: number;
  max: number;
  /** The number of independent observations. */
  units: number;
}

/**
 * The percentile interval of bootstrap samples, widened where it is known to be too narrow:
 * - by the samples' bias, since a resample loses rare labels and so lifts a macro average;
 * - by what the documents may have missed, since resampling cannot invent an error that was never seen. A perfect
 *   proportion thus gets its exact (Clopper-Pearson) interval.
 */
export function computeBootstrapEstimate(
  value: number,
  samples: Float32Array,
  { min, max, units }: MetricScale,
): Estimate | null {
  if (!Number.isFinite(value)) return null;
  const sorted = samples.filter(Number.isFinite).sort();
  const bias = sorted.reduce((sum, sample) => sum + sample, 0) / sorted.length - value;
  const tail = Math.floor(TAIL_PROBABILITY * sorted.length);
  const unseen = estimateUnseenFraction(units);
  // An unbounded loss has no worst case, so there an unseen document is taken to cost one more than the mean.
  const ceiling = Number.isFinite(max) ? max : value + 1;
  const low = Math.min(sorted[tail] - Math.max(bias, 0), value - unseen * (value - min));
  const high = Math.max(sorted.at(-1 - tail)! - Math.min(bias, 0), value + unseen * (ceiling - value));
  return { value, low: Math.max(low, min), high: Math.min(high, max) };
}

/** The proportion `hits / trials`, with Wilson's interval. */
export function estimateProportion(hits: number, trials: number): Estimate {
  const z = normalQuantile(1 - TAIL_PROBABILITY, 0, 1);
  const centre = (hits + z ** 2 / 2) / (trials + z ** 2);
  const margin = (z / (trials + z ** 2)) * Math.sqrt((hits * (trials - hits)) / trials + z ** 2 / 4);
  return { value: hits / trials, low: hits && centre - margin, high: hits === trials ? 1 : centre + margin };
}
