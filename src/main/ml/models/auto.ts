import { type Corpus, requireEnoughExamples } from './corpus.ts';
import { type ModelConfig, createModelConfig } from './model-config.ts';
import { type TrainingContext, trainBlend, type TrainingResult } from './train.ts';
import { type Blend, CrossValidation } from './validation.ts';

const SELECTION_SAMPLE_SIZE = 10_000;
const MAX_MEMBERS = 3;
/** An added member must lower the cross-entropy by this fraction. */
const MIN_GAIN = 0.005;
/** The fractions of the time budget at which validation and blending stop. The remainder is for the final fit. */
const [VALIDATION_DEADLINE, BLEND_DEADLINE] = [0.6, 0.85];

const hingeParameters = { loss: 'hinge', c: 0.3, balanced: false, affixes: true };

/** Heavily regularised, which makes them robust to mislabelled documents. */
const regularisedConfigs: ModelConfig[] = [
  createModelConfig('svm'),
  createModelConfig('svm', hingeParameters),
  createModelConfig('svm', { ...hingeParameters, lead: 10, focus: 0.75 }),
  createModelConfig('svm', { ...hingeParameters, lead: 10, ngrams: 2, focus: 0.75 }),
];

/** These can overfit single documents. Cheap and promising configs come first, because the budget may expire. */
const flexibleConfigs: ModelConfig[] = [
  createModelConfig('logistic', { c: 10 }),
  createModelConfig('logistic', { c: 3, l1Ratio: 0.5 }),
  createModelConfig('svm', { c: 0.5 }),
  createModelConfig('naive-bayes'),
  createModelConfig('logistic', { c: 10, focus: 0 }),
  createModelConfig('naive-bayes', { focus: 0 }),
  createModelConfig('logistic', { c: 10, ngrams: 2, affixes: true, lead: 10 }),
  createModelConfig('logistic', { c: 10, ngrams: 2 }),
  createModelConfig('naive-bayes', { ngrams: 2 }),
  createModelConfig('forest'),
];

const selectMinLoss = (blends: Blend[]): Blend =>
  blends.reduce((best, blend) => (blend.loss < best.loss ? blend : best));

/** Forward selection: starts from the best model, and adds the one that lowers the loss most, up to MAX_MEMBERS. */
function selectBlendGreedily(validation: CrossValidation, singleModels: Blend[], hasTimeLeft: () => boolean): Blend {
  let best = selectMinLoss(singleModels);
  while (best.trials.length < MAX_MEMBERS) {
    const { trials, loss } = best;
    const extended = singleModels.flatMap(({ trials: [trial] }) =>
      !trials.includes(trial) && hasTimeLeft() ? validation.blendTrials([...trials, trial]) : [],
    );
    const next = selectMinLoss([best, ...extended]);
    if (next.loss >= loss * (1 - MIN_GAIN)) break;
    best = next;
  }
  return best;
}

/**
 * Cross-validates configs within a budget of `seconds`, and blends the best. The best regularised config is used
 * instead unless the blend exceeds its score by more than one standard error.
 */
export async function trainAuto(
  corpus: Corpus,
  seconds: number,
  { seed, progress }: TrainingContext,
): Promise<TrainingResult> {
  requireEnoughExamples(corpus, 2, 'Training');
  const start = performance.now();
  const getElapsedFraction = (): number => (performance.now() - start) / 1000 / seconds;
  const validation = new CrossValidation(corpus, corpus.rows, seed, SELECTION_SAMPLE_SIZE);
  const configs = [...regularisedConfigs, ...flexibleConfigs];
  const singleModels: Blend[] = [];
  for (const config of configs) {
    if (singleModels.length && getElapsedFraction() > VALIDATION_DEADLINE) break;
    singleModels.push(validation.blendTrials([validation.runTrial(config)]));
    await progress?.(
      Math.min(BLEND_DEADLINE, Math.max(getElapsedFraction(), (BLEND_DEADLINE * singleModels.length) / configs.length)),
    );
  }
  const [baseline] = singleModels.slice(0, regularisedConfigs.length).sort((a, b) => b.meanF1 - a.meanF1);
  const blend = selectBlendGreedily(validation, singleModels, () => getElapsedFraction() < BLEND_DEADLINE);
  return trainBlend(corpus, blend.meanF1 - blend.standardError > baseline.meanF1 ? blend : baseline, seed);
}
