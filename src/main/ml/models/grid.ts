// Grid search functions shared by classic learners and neural networks.
import { UserError } from '../../../shared/errors.ts';
import { formatCount } from '../../../shared/format.ts';
import type { Hyperparameters } from '../../../shared/models.ts';
import { type TuningCandidate, type Effect, type Grid, countGridPoints } from '../../../shared/tuning.ts';
import { fitMainEffects } from '../metrics/effects.ts';

const MAX_GRID_SIZE = 20_000;

/** Returns the Cartesian product of `grid`, in an order that is independent of the order of its keys and values. */
export function expandGrid(grid: Grid): Hyperparameters[] {
  if (countGridPoints(grid) > MAX_GRID_SIZE) {
    throw new UserError(
      `That grid has ${formatCount(countGridPoints(grid))} points, and the limit is ${formatCount(MAX_GRID_SIZE)}. Try fewer values.`,
    );
  }
  let points: Hyperparameters[] = [{}];
  for (const name of Object.keys(grid).sort()) {
    const values = [...new Set(grid[name])].sort(compareValues);
    points = points.flatMap((point) => values.map((value) => ({ ...point, [name]: value })));
  }
  return points;
}

/** Sorts numbers numerically, before strings. */
function compareValues(a: Hyperparameters[string], b: Hyperparameters[string]): number {
  if (typeof a === 'number' && typeof b === 'number') return a - b;
  return (typeof a).localeCompare(typeof b, 'en') || String(a).localeCompare(String(b), 'en');
}

/**
 * The main effect of each parameter that all `candidates` have and that varies. A fold has `documentCount` documents.
 */
export function computeGridEffects(candidates: TuningCandidate[], documentCount: number): Effect[] {
  const scored = candidates.flatMap(({ parameters, folds }) =>
    folds.map((score, fold) => ({ parameters, score, fold })),
  );
  const getValues = (setting: string): Hyperparameters[string][] => scored.map(({ parameters }) => parameters[setting]);
  const settings = Object.keys(candidates[0]?.parameters ?? {}).filter(
    (setting) => candidates.every(({ parameters }) => setting in parameters) && new Set(getValues(setting)).size > 1,
  );
  const fitted = fitMainEffects(
    scored.map(({ score }) => score),
    [...settings.map(getValues), scored.map(({ fold }) => fold)],
    documentCount,
  );
  return settings.map((setting, index) => ({
    setting,
    values: Array.from(fitted[index], ([value, estimate]) => ({ value, estimate })).sort((a, b) =>
      compareValues(a.value, b.value),
    ),
  }));
}
