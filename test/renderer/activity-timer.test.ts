import { expect, test } from 'vitest';
import { ActivityTimer } from '../../src/renderer/screens/label/activity-timer.ts';

test('gaps within the idle timeout are counted', () => {
  const timer = new ActivityTimer();
  timer.restart(0);
  timer.touch(40_000);
  expect(timer.seconds(100_000)).toBe(100);
});

test('a gap longer than the idle timeout is excluded', () => {
  const timer = new ActivityTimer();
  timer.restart(0);
  timer.touch(5000);
  timer.touch(3_605_000);
  expect(timer.seconds(3_607_000)).toBe(7);
});

test('paused time and a backward clock change are excluded', () => {
  const timer = new ActivityTimer();
  timer.restart(100_000);
  timer.pause(103_000);
  timer.touch(130_000);
  timer.touch(20_000);
  expect(timer.seconds(21_000)).toBe(4);
});
