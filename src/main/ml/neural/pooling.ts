import { computeProbabilities } from '../models/calibration.ts';

/** For each label, the log of the sum of the windows' odds. With no windows it is far below any logit. */
export function computeLogSumOdds(windows: Float32Array[], labels: number): Float32Array {
  return new Float32Array(labels).map((_, label) => {
    const maxLogit = windows.reduce((max, logits) => Math.max(max, logits[label]), -1e4);
    return maxLogit + Math.log(windows.reduce((total, logits) => total + Math.exp(logits[label] - maxLogit), 0) || 1);
  });
}

/**
 * A document's odds are the mean of its windows' odds, so that one confident window outweighs many uninformative ones.
 */
export function poolProbabilities(windows: Float32Array[], multi: boolean): Float64Array {
  const labels = windows[0].length;
  const logits = Float64Array.from(computeLogSumOdds(windows, labels), (logit) => logit - Math.log(windows.length));
  return computeProbabilities([logits], { slopes: [1], biases: Array(labels).fill(0), caution: 0 }, multi);
}
