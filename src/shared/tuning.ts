import { z } from 'zod';
import type { Estimate } from './evaluation.ts';
import { formatCount, formatPlural } from './format.ts';
import {
  type Hyperparameters,
  parametersSchema,
  parseParameter,
  type LearnerSummary,
  type Study,
  type TrainingRequest,
  trainingSchema,
} from './models.ts';

/** The values to try of each setting. For a network that fine-tunes one, `encoder` is a setting too. */
const gridSchema = z.record(z.string(), z.array(parametersSchema.valueType).min(1, 'it needs at least one value'));

export const tuningSchema = z.object({
  /** One network, or any classic learners. With none, all the classic ones. */
  learners: z.array(z.string()).default([]),
  /** Replaces the learner's default grid. */
  grid: gridSchema.optional(),
  /** Overrides entries of `grid` or of the learner's default grid. */
  overrides: gridSchema.default({}),
  seed: z.int().optional(),
  // The rest is for networks.
  device: trainingSchema.shape.device,
  /** The maximum number of trials, sampled at random from the grid. */
  trials: z.int().min(1).optional(),
  /** Only every `of`-th trial, from the `index`-th. */
  shard: z
    .object({ index: z.int().min(1), of: z.int().min(1) })
    .refine(({ index, of }) => index <= of, 'its number cannot be above the count of shards')
    .optional(),
  /** A file that is written after each trial, and that the search resumes from. */
  output: z.string().min(1).optional(),
  /** Discards earlier trials. */
  afresh: z.boolean().default(false),
});

export const candidateSchema = z.object({
  /** Those that the grid sets. */
  parameters: parametersSchema,
  /** The mean over the folds. A network has one fold. */
  macroF1: z.number(),
  folds: z.array(z.number()),
  /** A network's validation score after each epoch, and whether the trial was stopped early. */
  curve: z.array(z.number()).optional(),
  stopped: z.boolean().optional(),
});

/** The state of a network's hyperparameter search. */
export const searchSchema = z.object({
  project: z.string(),
  /** The documents that it learns from and validates on. Trials can be compared only if their `key` is equal. */
  rows: z.array(z.int()),
  key: z.string(),
  validation: z.int(),
  grid: gridSchema,
  /** How many trials it takes, in all shards. */
  trials: z.int().min(1),
  failures: z.array(z.object({ parameters: parametersSchema, cause: z.string() })),
  /** Trials of other grids, kept so that they need not be run again. */
  earlier: z.array(candidateSchema),
});

export type Grid = z.infer<typeof gridSchema>;
export type TuningRequest = z.infer<typeof tuningSchema>;
export type TuningCandidate = z.infer<typeof candidateSchema>;
export type Search = z.infer<typeof searchSchema>;

/** The macro F1 to expect with each value of one setting. */
export interface Effect {
  setting: string;
  values: { value: Hyperparameters[string]; estimate: Estimate }[];
}

export interface Tuning {
  learner: string;
  title: string;
  /** Best first. */
  candidates: TuningCandidate[];
  effects: Effect[];
  search?: Search;
}

export interface Studies {
  /** Of the classic learners. */
  tune: Study<Tuning>;
  /** Of one network. It may have taken days, so no other tuning replaces it. */
  [network: `tune ${string}`]: Study<Tuning>;
  compare: Study<LearnerSummary>;
}

export const EFFECTS_METHOD =
  'Each effect allows for the other settings. Its 95% interval shows how much trials vary on these documents.';

/** Parses a list of values, such as `1e-5, 3e-5`. */
export function parseValues(rawInput: string): Grid[string] {
  return rawInput
    .split(/[\s,;]+/)
    .filter(Boolean)
    .map(parseParameter);
}

export function countGridPoints(grid: Grid): number {
  return Object.values(grid).reduce((size, values) => size * new Set(values).size, 1);
}

/** Returns those of `parameters` that vary within the grid, or all of them if none does. */
export function findVaryingParameters({ search }: Tuning, parameters: Hyperparameters): Hyperparameters {
  const varying = Object.entries(parameters).filter(([name]) => search?.grid[name]?.length !== 1);
  return varying.length ? Object.fromEntries(varying) : parameters;
}

export function toTrainingRequest(
  model: string,
  { encoder, ...parameters }: Hyperparameters,
): Partial<TrainingRequest> {
  return { model, parameters, ...(encoder !== undefined && { encoder: String(encoder) }) };
}

/** The lowest and the highest end of any interval, so that all settings are charted on one scale. */
export function getIntervalExtent(effects: Effect[]): [number, number] {
  const bounds = effects.flatMap(({ values }) => values.flatMap(({ estimate }) => [estimate.low, estimate.high]));
  return [Math.min(...bounds), Math.max(...bounds)];
}

export function describeEpochs({ curve = [], stopped }: TuningCandidate): string {
  return `${curve.length}${stopped ? ', stopped as hopeless' : ''}`;
}

/** Empty for classic learners, whose search is always exhaustive. */
export function describeSearch({ learners: [{ candidates, search }] }: Study<Tuning>): string {
  if (!search) return '';
  const { trials, failures, validation } = search;
  const done = `${formatCount(candidates.length)} of ${formatPlural(trials, 'trial')} done`;
  const failed = failures.length ? ` ${formatPlural(failures.length, 'trial')} failed: ${failures[0].cause}` : '';
  return `${done}, each scored on ${formatPlural(validation, 'held-out document')}.${failed}`;
}
