import { expect, it } from 'vitest';
import { createZeroWeights } from '../../../src/main/ml/features/weights.ts';
import { fitDenseLogistic } from '../../../src/main/ml/solvers/dense-logistic.ts';
import { createLinearModel, solveDual } from '../../../src/main/ml/solvers/dual-descent.ts';

// One row x = 2 with target 1 and cost 0.1 minimises (w - prior)² / 2 + 0.1 × loss(1 - 2w).
it.each([
  ['squared', 0, 0.2 / 1.4],
  ['squared', 1, 1.2 / 1.4],
  ['squared-hinge', 0, 0.2 / 1.4],
  ['squared-hinge', 1, 1],
  ['hinge', 0, 0.2],
  ['hinge', 0.4, 0.5],
])('minimises the %s loss from a prior weight of %d', (loss, prior, expected) => {
  const weights = createZeroWeights(1, 1);
  weights.values[0] = prior;
  solveDual(
    createLinearModel([{ indices: Int32Array.of(0), values: Float32Array.of(2) }], weights),
    { outputCount: 1, targets: Float32Array.of(1), costs: Float32Array.of(0.1) },
    { loss, maxPasses: 10, tolerance: 1e-6, recheck: true, seed: 1 },
  );
  expect(weights.values[0]).toBeCloseTo(expected, 5);
});

// A quarter of the rows with x = 0 are positive, and three quarters of those with x = 1.
const problem = {
  features: Float64Array.of(0, 0, 0, 0, 1, 1, 1, 1),
  labels: Uint8Array.of(1, 0, 0, 0, 1, 1, 1, 0),
  multi: true,
};
const flatPrior = { slopes: [0], biases: [0], slopePrecision: 1e-9, biasPrecision: 1e-9, minSlope: -Infinity };

it('finds the log odds ratio under a flat prior', () => {
  const { slopes, biases } = fitDenseLogistic(problem, flatPrior);
  expect(slopes[0]).toBeCloseTo(Math.log(9), 3);
  expect(biases[0]).toBeCloseTo(Math.log(1 / 3), 3);
});

it('keeps a slope at its lower bound, and fits the bias to it', () => {
  const { slopes, biases } = fitDenseLogistic(problem, { ...flatPrior, slopes: [4], minSlope: 3 });
  expect(slopes[0]).toBeCloseTo(3, 6);
  // Half of all rows are positive, so the two logits are symmetric about zero.
  expect(biases[0]).toBeCloseTo(-1.5, 3);
});

it('returns the prior when there are no rows', () => {
  const empty = { features: new Float64Array(), labels: new Uint8Array(), multi: true };
  expect(fitDenseLogistic(empty, { ...flatPrior, slopes: [2], biases: [-1] })).toMatchObject({
    slopes: [2],
    biases: [-1],
  });
});
