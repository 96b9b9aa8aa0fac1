import { UserError } from '../../../shared/errors.ts';
import { createSeededRandom, shuffleInPlace } from '../../../shared/random.ts';
import { getLearner } from '../learners/registry.ts';
import { type Corpus, requireEnoughExamples } from './corpus.ts';
import { type TrainingInputs, buildTrainingInputs } from './inputs.ts';
import { type EnsembleMember, type ClassicModel, selectTopTerms } from './model.ts';
import type { ModelConfig } from './model-config.ts';
import { type Blend, CrossValidation } from './validation.ts';

export interface TrainingContext {
  seed: number;
  /** Receives the completed `fraction` of the work. It may reject to cancel training. */
  progress?(fraction: number): Promise<void>;
}

export interface TrainingResult {
  model: ClassicModel;
  /** For each class, the terms that contribute most to it in its own documents. The first has weight 1. */
  topTerms: { term: string; weight: number }[][];
  validation: { score: number; documents: number };
}

interface FittedMember {
  recipe: ModelConfig;
  inputs: TrainingInputs;
  state: unknown;
}

/** More held-out documents than this hardly change a calibration. */
const CALIBRATION_SAMPLE_SIZE = 1500;
const MAX_TOP_TERMS = 15;
const MIN_TOP_TERM_WEIGHT = 0.05;
const TOP_TERM_SAMPLE_SIZE = 150;

/** Returns a context that reports progress as subtask `index` of `count` equal subtasks. */
export function createSubtaskContext(
  { seed, progress }: TrainingContext,
  index: number,
  count: number,
): TrainingContext {
  return { seed, progress: async (fraction) => progress?.((index + fraction) / count) };
}

export function fitMembers(
  corpus: Corpus,
  rows: number[],
  { trials }: { trials: { recipe: ModelConfig }[] },
  seed: number,
): FittedMember[] {
  return trials.map(({ recipe: config }) => {
    const inputs = buildTrainingInputs(corpus, rows, config.features);
    return {
      recipe: config,
      inputs,
      state: getLearner(config.learner).fit(inputs.x, inputs.targets, config.parameters, seed),
    };
  });
}

function toMembers(fitted: FittedMember[]): EnsembleMember[] {
  return fitted.map(({ recipe: config, inputs, state }) => ({
    recipe: config,
    vectoriser: inputs.getVectoriserData(),
    state,
  }));
}

/** Refits the members of `model` on `corpus`, keeping its calibration. */
export function refitModel(model: ClassicModel, corpus: Corpus, seed: number): ClassicModel {
  const { classes, rows } = corpus;
  const biases = classes.map((id) => model.biases[model.classes.indexOf(id)] ?? 0);
  return { ...model, classes, biases, members: toMembers(fitMembers(corpus, rows, { trials: model.members }, seed)) };
}

/** Fits the members of `blend` on the whole `corpus`. */
export function trainBlend(corpus: Corpus, blend: Blend, seed: number): TrainingResult {
  const { multi, threshold, slopes, biases, caution } = blend;
  const fitted = fitMembers(corpus, corpus.rows, blend, seed);
  const members = toMembers(fitted);
  const shuffled = shuffleInPlace([...corpus.rows], createSeededRandom(seed));

  const topTerms = corpus.classes.map((_, label) => {
    const rows = shuffled.filter((row) => corpus.items[row].labels.includes(label)).slice(0, TOP_TERM_SAMPLE_SIZE);
    const totals = new Map<string, number>();
    fitted.forEach(({ recipe: config, inputs, state }, member) => {
      const x = inputs.transformRows(rows);
      getLearner(config.learner)
        .computeContributions(state, x, label)
        .forEach((contribution, index) => {
          const term = members[member].vectoriser.terms[x.indices[index]];
          totals.set(term, (totals.get(term) ?? 0) + slopes[member] * contribution);
        });
    });
    return selectTopTerms(
      [...totals].map(([term, contribution]) => ({ term, contribution })),
      MAX_TOP_TERMS,
      MIN_TOP_TERM_WEIGHT,
    ).map(({ term, weight }) => ({ term, weight }));
  });
  return {
    model: { multi, threshold, slopes, biases, caution, classes: corpus.classes, members },
    topTerms,
    validation: { score: blend.meanF1, documents: blend.documents },
  };
}

/** Fits `config` on `corpus`, and calibrates it by cross-validation. */
export async function trainClassicModel(
  corpus: Corpus,
  config: ModelConfig,
  { seed, progress }: TrainingContext,
): Promise<TrainingResult> {
  requireEnoughExamples(corpus, 2, 'Training');
  const limitError = getLearner(config.learner).getRowLimitError?.(corpus.rows.length, config.parameters);
  if (limitError) throw new UserError(limitError);
  const validation = new CrossValidation(corpus, corpus.rows, seed, CALIBRATION_SAMPLE_SIZE);
  const blend = validation.blendTrials([validation.runTrial(config)]);
  await progress?.(0.5);
  return trainBlend(corpus, blend, seed);
}
