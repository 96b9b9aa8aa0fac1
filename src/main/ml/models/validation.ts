import { computeSelectionScore, computePointMetrics } from '../metrics/point-metrics.ts';
import { createStratifiedFolds } from '../metrics/splits.ts';
import { countClassSizes, type Targets } from '../learners/learner.ts';
import { getLearner } from '../learners/registry.ts';
import type { SparseMatrix } from '../sparse.ts';
import { fitCalibration, type Calibration, computeProbabilities } from './calibration.ts';
import { type Corpus, buildTargets } from './corpus.ts';
import { type TrainingInputs, buildTrainingInputs } from './inputs.ts';
import { selectClasses, type DecisionRule } from './model.ts';
import type { ModelConfig } from './model-config.ts';

export const FOLDS = 5;
const THRESHOLDS = [0.5, 0.45, 0.4, 0.35, 0.3, 0.25, 0.2, 0.15];

/** The out-of-fold margins of one model config. */
export interface ValidationTrial {
  recipe: ModelConfig;
  margins: Float64Array;
}

/** One or more trials, with the calibration and threshold that convert their margins to predictions. */
export interface Blend extends Calibration, DecisionRule {
  trials: ValidationTrial[];
  loss: number;
  /** Macro-F1 in each fold. */
  scores: number[];
  /** The mean of micro- and macro-F1 over all held-out documents, and its standard error. */
  meanF1: number;
  standardError: number;
  documents: number;
}

/** Stratified, group-aware cross-validation on some rows of a corpus. */
export class CrossValidation {
  readonly #corpus: Corpus;
  readonly #seed: number;
  readonly #folds: { train: number[]; test: number[] }[] = [];
  /** The held-out rows, in the order of a trial's margins. */
  readonly heldOutRows: number[] = [];
  readonly #targets: Targets;
  #prepared?: { key: string; folds: { inputs: TrainingInputs; testMatrix: SparseMatrix }[] };

  /** Folds are added until `sampleSize` documents are held out. */
  constructor(corpus: Corpus, rows: number[], seed: number, sampleSize = Infinity) {
    this.#corpus = corpus;
    this.#seed = seed;
    const items = rows.map((row) => corpus.items[row]);
    for (const fold of createStratifiedFolds(items, FOLDS, seed)) {
      const train = fold.train.map((index) => rows[index]);
      const sizes = countClassSizes(buildTargets(corpus, train));
      // A class without training rows in this fold says nothing about the config, and would distort calibration.
      const evaluable = fold.test.filter((index) => corpus.multi || sizes[items[index].labels[0]] > 0);
      if (!evaluable.length || this.heldOutRows.length >= sampleSize) continue;
      const test = evaluable.map((index) => rows[index]);
      this.#folds.push({ train, test });
      for (const row of test) this.heldOutRows.push(row);
    }
    this.#targets = buildTargets(corpus, this.heldOutRows);
  }

  /** Cross-validates `config`. The fold matrices are cached between consecutive calls with equal features. */
  runTrial(config: ModelConfig): ValidationTrial {
    const key = JSON.stringify(config.features);
    if (this.#prepared?.key !== key) {
      const folds = this.#folds.map(({ train, test }) => {
        const inputs = buildTrainingInputs(this.#corpus, train, config.features);
        return { inputs, testMatrix: inputs.transformRows(test) };
      });
      this.#prepared = { key, folds };
    }
    const learner = getLearner(config.learner);
    const parameters = learner.getValidationParameters?.(config.parameters) ?? config.parameters;
    const { labels, classes } = this.#targets;
    const margins = new Float64Array(labels.length * classes);
    let offset = 0;
    for (const { inputs, testMatrix } of this.#prepared.folds) {
      margins.set(
        learner.computeMargins(learner.fit(inputs.x, inputs.targets, parameters, this.#seed), testMatrix),
        offset,
      );
      offset += testMatrix.rows * classes;
    }
    return { recipe: config, margins };
  }

  blendTrials(trials: ValidationTrial[]): Blend {
    const { multi, classes, labels } = this.#targets;
    const margins = trials.map((trial) => trial.margins);
    const calibration = fitCalibration(margins, this.#targets);
    const probabilities = computeProbabilities(margins, calibration, multi);
    const [best] = (multi ? THRESHOLDS : [0])
      .map((threshold) => {
        const predictions = selectClasses(probabilities, classes, { multi, threshold });
        return { threshold, predictions, meanF1: computeSelectionScore(labels, predictions) };
      })
      .sort((a, b) => b.meanF1 - a.meanF1);

    let end = 0;
    const scores = this.#folds.map(({ test }) => {
      const start = end;
      end += test.length;
      return computePointMetrics(labels.slice(start, end), best.predictions.slice(start, end)).macroF1;
    });
    const { threshold, meanF1 } = best;
    const standardError = Math.sqrt((meanF1 * (1 - meanF1)) / labels.length);
    return { ...calibration, multi, threshold, trials, scores, meanF1, standardError, documents: labels.length };
  }
}
