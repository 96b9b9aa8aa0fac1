import type { Hyperparameters } from '../../../shared/models.ts';
import type { TuningCandidate, Tuning, TuningRequest } from '../../../shared/tuning.ts';
import { type LearnerName, getLearner } from '../learners/registry.ts';
import { type Corpus, requireEnoughExamples } from './corpus.ts';
import { computeGridEffects, expandGrid } from './grid.ts';
import { createModelConfig } from './model-config.ts';
import { createSubtaskContext, type TrainingContext } from './train.ts';
import { type Blend, FOLDS, CrossValidation } from './validation.ts';

/** Cross-validates each point of `grid` on `rows`. Returns the candidates in descending order of macro-F1. */
export async function searchGrid(
  corpus: Corpus,
  rows: number[],
  learner: LearnerName,
  { seed, progress }: TrainingContext,
  grid = getLearner(learner).getGrid(rows.length),
): Promise<(TuningCandidate & { blend: Blend })[]> {
  const validation = new CrossValidation(corpus, rows, seed);
  const candidates = [];
  for (const parameters of grid) {
    const blend = validation.blendTrials([validation.runTrial(createModelConfig(learner, parameters))]);
    const folds = blend.scores;
    candidates.push({ parameters, macroF1: folds.reduce((sum, score) => sum + score) / folds.length, folds, blend });
    await progress?.(candidates.length / grid.length);
  }
  return candidates.sort((a, b) => b.macroF1 - a.macroF1);
}

type GridOptions = Partial<Pick<TuningRequest, 'grid' | 'overrides'>>;

/** Returns the validated, distinct points of `grid`, or of the learner's default grid. */
function buildGridPoints(
  learner: LearnerName,
  documentCount: number,
  { grid, overrides = {} }: GridOptions,
): Hyperparameters[] {
  const bases = grid ? [{}] : getLearner(learner).getGrid(documentCount);
  const points = bases.flatMap((base) => expandGrid({ ...grid, ...overrides }).map((point) => ({ ...base, ...point })));
  return [...new Map(points.map((point) => [JSON.stringify(createModelConfig(learner, point)), point])).values()];
}

/** Grid search on macro-F1, with stratified 5-fold cross-validation. */
export async function tuneLearner(
  corpus: Corpus,
  learners: LearnerName[],
  context: TrainingContext,
  options: GridOptions = {},
): Promise<Tuning[]> {
  const { rows } = corpus;
  const grids = learners.map((learner) => buildGridPoints(learner, rows.length, options));
  requireEnoughExamples(corpus, FOLDS, 'Tuning');
  const tunings: Tuning[] = [];
  for (const [index, learner] of learners.entries()) {
    const results = await searchGrid(
      corpus,
      rows,
      learner,
      createSubtaskContext(context, index, learners.length),
      grids[index],
    );
    const candidates = results.map(({ blend, ...rest }) => rest);
    tunings.push({
      learner,
      title: getLearner(learner).title,
      candidates,
      effects: computeGridEffects(candidates, rows.length / FOLDS),
    });
  }
  return tunings;
}
