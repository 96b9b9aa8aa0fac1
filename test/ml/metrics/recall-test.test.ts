import { expect, it } from 'vitest';
import { runRecallTest } from '../../../src/main/ml/metrics/recall-test.ts';
import { createSeededRandom } from '../../../src/shared/random.ts';
import { reference, times } from './support.ts';

const createScreening = (found, excludedCount, unscreened) => ({
  included: times(found + excludedCount, (index) => index < found),
  unscreened,
});

it.each(reference.recall)(
  "equals SciPy's at $screened of $total records",
  ({ total, screened, at: index, recall, p }) => {
    const included = times(screened, (record) => index.includes(record));
    expect(runRecallTest({ included, unscreened: total - screened }, recall, 0.95).p).toBeCloseTo(p, 9);
  },
);

it('says how many more exclusions in a row would pass it', () => {
  // With 10 found, one missed record breaks 95% recall, and it must have under a 5% chance of being among those left.
  const { p, passed, needed } = runRecallTest(createScreening(10, 490, 500), 0.95, 0.95);
  expect(p).toBeCloseTo(500 / 990);
  expect([passed, needed]).toEqual([false, 451]);
  expect(runRecallTest(createScreening(10, 941, 49), 0.95, 0.95)).toMatchObject({
    passed: true,
    needed: 0,
    recallAtLeast: 1,
  });
});

it('gives the recall that is already established', () => {
  // Each missed record halves the probability of this run of exclusions, so five are ruled out and four are not.
  expect(runRecallTest(createScreening(36, 500, 500), 0.95, 0.95).recallAtLeast).toBe(36 / 40);
});

it('passes when all is screened, and not before anything is', () => {
  expect(runRecallTest(createScreening(3, 5, 0), 1, 0.99)).toEqual({ p: 0, passed: true, needed: 0, recallAtLeast: 1 });
  expect(runRecallTest(createScreening(0, 0, 50), 0.95, 0.95)).toMatchObject({ passed: false, recallAtLeast: 0 });
});

it('seldom stops short of the target when likelier records come first', () => {
  const random = createSeededRandom(5);
  const short = times(200, () => {
    const all = times(1000, (index) => random() < 0.4 * Math.exp(-index / 120));
    const found = (screened) => all.slice(0, screened).filter(Boolean).length;
    const stop = times(20, (step) => 50 * (step + 1)).find(
      (screened) => runRecallTest({ included: all.slice(0, screened), unscreened: 1000 - screened }, 0.95, 0.95).passed,
    );
    expect(stop).toBeLessThan(1000);
    return found(stop) < 0.95 * found(1000);
  });
  expect(short.filter(Boolean).length).toBeLessThanOrEqual(10);
});
