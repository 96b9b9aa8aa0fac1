// The default tuning grid of each network, and the rule for stopping a trial early.
import type { Grid } from '../../../shared/tuning.ts';
import type { NetworkName } from './registry.ts';

/** A first epoch is mostly warm-up. */
const MIN_EPOCHS = 2;
const MIN_OTHER_TRIALS = 4;

export const defaultGrids: Record<NetworkName, Grid> = {
  'text-cnn': { rate: [0.0005, 0.001, 0.003], dropout: [0.3, 0.5], filters: [50, 100] },
  eecan: { rate: [0.003, 0.006, 0.012], dropout: [0.2, 0.3], blocks: [2, 4] },
  transformer: {
    classWeights: [false, true],
    rate: [1e-5, 3e-5, 5e-5],
    batchSize: [16, 32, 64, 128, 256],
    warmUp: [0.05, 0.1, 0.2],
    weightDecay: [0.005, 0.01, 0.015],
  },
};

/** Settings that a network would otherwise adapt to the machine's speed, which would make trials incomparable. */
export const fixedSettings: Partial<Record<NetworkName, Grid>> = { transformer: { layers: ['all'], epochs: [10] } };

/**
 * The median stopping rule, with a margin. A trial is pruned if its best score is below those of half of `otherCurves`
 * at the same epoch, and below the best of them by more than the standard error of a score on `documentCount`
 * documents.
 */
export function shouldPruneTrial(curve: number[], otherCurves: number[][], documentCount: number): boolean {
  if (curve.length < MIN_EPOCHS || otherCurves.length < MIN_OTHER_TRIALS) return false;
  const score = Math.max(...curve);
  const others = otherCurves.map((otherCurve) => Math.max(...otherCurve.slice(0, curve.length)));
  const bestScore = Math.max(...others);
  const betterCount = others.filter((other) => other > score).length;
  return (
    2 * betterCount >= others.length && bestScore - score > Math.sqrt((bestScore * (1 - bestScore)) / documentCount)
  );
}
