import type { Point } from './evaluation.ts';
import { formatBytes, formatCount, formatPercent } from './format.ts';

/** By epoch. */
export type Losses = Record<'training' | 'validation', Point[]>;

export interface Progress {
  /** What is being done now, such as "Pre-labelling". */
  step?: string;
  done?: number;
  total?: number;
  /** With `percent`, only the fraction of `total` is shown. */
  unit?: 'bytes' | 'percent';
  secondsLeft?: number;
  losses?: Losses;
  /** A sentence about the whole job, shown for as long as it is sent. */
  notice?: string;
}

/**
 * Returns a function that maps the completed fraction to the remaining seconds, at the mean rate since its first call.
 */
export function createEtaEstimator(): (done: number) => number | undefined {
  let first: { done: number; at: number } | undefined;
  return (done) => {
    first ??= { done, at: performance.now() };
    const seconds = (performance.now() - first.at) / 1000;
    return seconds > 1 && done > first.done ? (seconds * (1 - done)) / (done - first.done) : undefined;
  };
}

export function formatDuration(seconds: number): string {
  if (seconds < 90) return `${Math.ceil(seconds)} s`;
  return seconds < 7200 ? `${Math.round(seconds / 60)} min` : `${Math.round(seconds / 3600)} h`;
}

function describeRemainingTime(seconds: number | undefined): string {
  return seconds === undefined ? '' : `, ${formatDuration(seconds)} left`;
}

export function describeProgress({ step = '', done, total, unit, secondsLeft }: Progress): string {
  if (done === undefined) return step;
  if (unit === 'percent')
    return `${step && `${step}: `}${formatPercent(done / (total ?? 100))}${describeRemainingTime(secondsLeft)}`;
  const format = unit === 'bytes' ? formatBytes : formatCount;
  return `${step} ${format(done)}${total ? ` of ${format(total)}` : ''}`.trim();
}

/** Returns the jobs whose loss needs a warning. The duplicate search starts and restarts automatically. */
export function filterUserJobs<Job extends { kind: string }>(jobs: Job[]): Job[] {
  return jobs.filter(({ kind }) => kind !== 'findDuplicates');
}
