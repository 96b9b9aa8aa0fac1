// The record of a network's tuning: its planned trials and their results.
import { readFileSync } from 'node:fs';
import { z } from 'zod';
import { UserError } from '../../../../shared/errors.ts';
import type { Hyperparameters, Study } from '../../../../shared/models.ts';
import { createSeededRandom, shuffleInPlace } from '../../../../shared/random.ts';
import {
  type TuningCandidate,
  candidateSchema,
  type Grid,
  type Search,
  searchSchema,
  type Tuning,
  type TuningRequest,
} from '../../../../shared/tuning.ts';
import { listEncoders } from '../../../ml/encoders/installed.ts';
import { computeGridEffects, expandGrid } from '../../../ml/models/grid.ts';
import { checkParameters } from '../../../ml/models/model-config.ts';
import { type NetworkName, networkNames, getNetwork } from '../../../ml/neural/registry.ts';
import { defaultGrids, fixedSettings } from '../../../ml/neural/tuning.ts';
import type { Connection } from '../../../storage/connection.ts';
import { selectEncoder } from './encoder.ts';

/** The specification of a search. */
export interface SearchScope extends Omit<Search, 'failures' | 'earlier'> {
  name: NetworkName;
  seed: number;
}

const savedStudySchema = z.object({
  seed: z.int(),
  learners: z.tuple([
    z.object({ learner: z.enum(networkNames), candidates: z.array(candidateSchema), search: searchSchema }),
  ]),
});

/** The fields of a network's study that resuming it needs. */
export type SavedStudy = z.infer<typeof savedStudySchema>;

/** Resolves and validates the grid of `request`. Settings that stay at their default are omitted. */
export function resolveGrid(
  project: Connection,
  name: NetworkName,
  request: Pick<TuningRequest, 'grid' | 'overrides'>,
): Grid {
  const { settings, pretrained } = getNetwork(name);
  const { encoder, ...requested }: Partial<Grid> = {
    ...fixedSettings[name],
    ...(request.grid ?? defaultGrids[name]),
    ...request.overrides,
  };
  const defaults = checkParameters(name, settings, {});
  const grid: Grid = {};
  for (const [setting, values = []] of Object.entries(requested)) {
    for (const value of values) checkParameters(name, settings, { [setting]: value });
    if (values.some((value) => value !== defaults[setting])) grid[setting] = [...new Set(values)];
  }
  if (!pretrained && encoder) throw new UserError(`${name} reads words and uses no encoder. Leave out --encoder.`);
  if (!pretrained) return grid;
  const installed = listEncoders().flatMap(({ trainable, name }) => (trainable ? name : []));
  // With none installed, `undefined` makes `selectEncoder` throw the error that explains how to add one.
  const names = encoder?.map(String) ?? (installed.length ? installed : [undefined]);
  return { encoder: [...new Set(names.map((encoderName) => selectEncoder(project, encoderName).name))], ...grid };
}

/** Returns the trials in random order, so that a partial search already covers every setting. */
export function listTrials({ grid, seed, trials }: Pick<SearchScope, 'grid' | 'seed' | 'trials'>): Hyperparameters[] {
  return shuffleInPlace(expandGrid(grid), createSeededRandom(seed)).slice(0, trials);
}

/** Equal for two trials that train the same model. */
export function getTrialKey(name: NetworkName, { encoder, ...requested }: Hyperparameters): string {
  return JSON.stringify([encoder, checkParameters(name, getNetwork(name).settings, requested)]);
}

export function getSearchScope({ seed, learners: [{ learner, search }] }: SavedStudy): SearchScope {
  const { failures, earlier, ...scope } = search;
  return { ...scope, name: learner, seed };
}

/** Every trial that these records hold for the same network and documents. */
export function listRecordedTrials({ name, key }: SearchScope, records: SavedStudy[]): TuningCandidate[] {
  return records.flatMap(({ learners: [{ learner, candidates, search }] }) =>
    learner === name && search.key === key ? [...search.earlier, ...candidates] : [],
  );
}

export function buildStudy(
  scope: SearchScope,
  recorded: TuningCandidate[],
  failures: Search['failures'],
): Study<Tuning> & SavedStudy {
  const { name, seed, ...search } = scope;
  // Of two runs of one trial, the one that was not stopped counts.
  const stoppedFirst = recorded.toSorted((a, b) => Number(b.stopped) - Number(a.stopped));
  const results = new Map(stoppedFirst.map((candidate) => [getTrialKey(name, candidate.parameters), candidate]));
  const unresolved = failures.filter(({ parameters }) => !results.has(getTrialKey(name, parameters)));
  const candidates = listTrials(scope).flatMap((parameters) => {
    const key = getTrialKey(name, parameters);
    const result = results.get(key);
    results.delete(key);
    return result ? { ...result, parameters } : [];
  });
  const tuning = {
    learner: name,
    title: getNetwork(name).title,
    candidates: candidates.sort((a, b) => b.macroF1 - a.macroF1),
    effects: computeGridEffects(candidates, search.validation),
    search: { ...search, failures: unresolved, earlier: [...results.values()] },
  };
  return { at: new Date().toISOString(), documents: search.rows.length, seed, learners: [tuning] };
}

export function readSavedStudy(path: string, project: string): SavedStudy {
  let saved: SavedStudy;
  try {
    saved = savedStudySchema.parse(JSON.parse(readFileSync(path, 'utf8')));
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') throw new UserError(`There is no file ${path}.`);
    throw new UserError(`${path} is not a file of trials that \`assay tune --output\` wrote, or it is cut short.`);
  }
  if (getSearchScope(saved).project !== project) throw new UserError(`${path} holds the trials of another project.`);
  return saved;
}
