import { expect, test } from 'vitest';
import { runRecallTest } from '../../../src/main/ml/metrics/recall-test.ts';
import { estimateMeanOverSplits, computeStudentQuantile } from '../../../src/main/ml/metrics/significance.ts';

test("Student's quantile equals the closed forms at one and two degrees of freedom", () => {
  expect(computeStudentQuantile(1)).toBeCloseTo(Math.tan(0.475 * Math.PI), 9);
  expect(computeStudentQuantile(2)).toBeCloseTo(0.95 * Math.sqrt(2 / (1 - 0.95 ** 2)), 9);
});

test('the interval over two splits excludes 0 exactly when p is below 0.05', () => {
  // t = 12, just under the critical value of 12.71.
  const { low, p } = estimateMeanOverSplits([1.1, 1.3], 0);
  expect(p).toBeCloseTo(1 - (2 / Math.PI) * Math.atan(12), 9);
  expect(low).toBeLessThan(0);
});

test('the recall test does not pass by underflow when every screened record was included', () => {
  const included = Array(2000).fill(true);
  expect(runRecallTest({ included, unscreened: 100_000 }, 0.95, 0.95)).toMatchObject({ p: 1, passed: false });
});
