import { copyWeights, type SparseVector, multiplyWeights, type WeightMatrix } from '../features/weights.ts';
import { createLinearModel, type DualOptions, solveDual } from '../solvers/dual-descent.ts';
import { type FastCalibration, fitCalibration, type HeldOutMargins, toProbabilities } from './calibration.ts';
import {
  addRuleMargins,
  buildFullPrior,
  type PriorContext,
  type PriorExample,
  buildRulePrior,
  appendRuleFeatures,
} from './prior.ts';

export interface TrainingExample extends PriorExample {
  /** The outputs that the annotator selected. */
  outputs: number[];
}

export interface FastModel {
  weights: WeightMatrix;
  calibration: FastCalibration;
}

/** A document to fit. For each output it has a target from -1 to 1, and the cost of an error. */
interface TrainingRow {
  features: SparseVector;
  targets: Float32Array;
  costs: Float32Array;
}

/** Budgets are in features × weights, not time, so that results do not depend on the machine's speed. */
const SOLVE_BUDGET = 60e6;
const STUDENT_BUDGET = 6e6;
const CALIBRATION_BUDGET = 3e6;
const FOLD_COUNT = 5;
const CALIBRATION_SAMPLE_SIZE = 400;

/** Self-training is skipped from `maxExamples` examples, or with fewer than `minPoolSize` unlabelled documents. */
const SELF_TRAINING = { maxExamples: 2000, minPoolSize: 50 };
const STUDENT = { sharpness: 4.5, cost: 0.5, passes: 2 };
/** At this many examples, half of the margin inflation from self-training is corrected, on a log scale. */
const HALF_CORRECTION_EXAMPLES = 80;

/** From `minExamples`, new examples only update the last full fit, until they exceed `maxFraction` of all. */
const INCREMENTAL_FIT = { minExamples: 1000, maxFraction: 0.05 };

/** A linear SVM over the pool's feature space. */
export class FastLearner {
  readonly #context: PriorContext;
  readonly #prior: WeightMatrix;
  readonly #rulePrior: WeightMatrix;
  /** The mean cost of computing one document's margins, in features × weights. */
  readonly cost: number;
  #lastFullFit?: { examples: Map<SparseVector, TrainingExample>; model: FastModel };

  constructor(context: PriorContext) {
    this.#context = context;
    this.#prior = buildFullPrior(context);
    this.#rulePrior = buildRulePrior(context);
    const size = context.pool.reduce((sum, { features }) => sum + features.indices.length, 0);
    this.cost = (size / context.pool.length) * this.#prior.width;
  }

  /** For each output, its probability. */
  computeProbabilities({ weights, calibration }: FastModel, example: PriorExample): Float32Array {
    return toProbabilities(this.#computeMargins(weights, example), calibration);
  }

  /** Fits a model to `examples`. An example that was removed or changed since an earlier call has no influence. */
  fit(examples: TrainingExample[]): FastModel {
    if (this.#lastFullFit && examples.length >= INCREMENTAL_FIT.minExamples) {
      const { examples: previous, model } = this.#lastFullFit;
      const added = examples.filter(
        ({ features, outputs }) => String(previous.get(features)?.outputs ?? '?') !== String(outputs),
      );
      if (
        examples.length - added.length === previous.size &&
        added.length <= INCREMENTAL_FIT.maxFraction * examples.length
      ) {
        return { ...model, weights: this.#solve(model.weights, this.#toTrainingRows(added, examples)) };
      }
    }
    const model = this.#fitFromPrior(examples);
    this.#lastFullFit = { examples: new Map(examples.map((example) => [example.features, example])), model };
    return model;
  }

  #fitFromPrior(examples: TrainingExample[]): FastModel {
    const rows = this.#toTrainingRows(examples, examples);
    const model = { weights: this.#solve(this.#prior, rows), calibration: this.#calibrate(rows) };
    // Self-training assigns a label to every document, which is wrong if many have none.
    const mostlyLabelled = 10 * examples.filter(({ outputs }) => !outputs.length).length < examples.length;
    const shouldSelfTrain =
      this.#context.config.selfTraining && mostlyLabelled && examples.length < SELF_TRAINING.maxExamples;
    return shouldSelfTrain ? this.#selfTrain(model, examples, rows) : model;
  }

  #computeMargins(weights: WeightMatrix, { features, ruleOutputs }: PriorExample): Float32Array {
    const { space, outputTexts } = this.#context;
    const margins = multiplyWeights(features, weights, new Float32Array(outputTexts.length));
    return addRuleMargins(margins, ruleOutputs, weights, space);
  }

  #toTrainingRows(examples: TrainingExample[], allExamples: TrainingExample[]): TrainingRow[] {
    const { outputTexts, config, isExclusive, space } = this.#context;
    const counts = new Float32Array(outputTexts.length).fill(1);
    for (const { outputs } of allExamples) for (const output of outputs) counts[output]++;
    const average = isExclusive
      ? counts.reduce((sum, count) => sum + count) / outputTexts.length
      : (allExamples.length + 2) / 2;
    const { otherClassWeight } = config;
    const classWeights = counts.map((count, output) =>
      otherClassWeight ? ((output ? otherClassWeight : 1) * counts[0]) / count : average / count,
    );

    const buffer = new Float32Array(2 * examples.length * outputTexts.length);
    const getSlice = (index: number): Float32Array =>
      buffer.subarray(index * outputTexts.length, (index + 1) * outputTexts.length);
    return examples.map((example, index) => {
      const targets = getSlice(2 * index).fill(-1);
      const costs = getSlice(2 * index + 1).fill(config.cost);
      for (const output of example.outputs) {
        targets[output] = 1;
        if (isExclusive) costs.fill(config.cost * classWeights[output]);
        else costs[output] *= classWeights[output];
      }
      return { features: appendRuleFeatures(example, space), targets, costs };
    });
  }

  #solve(prior: WeightMatrix, rows: TrainingRow[], budget = SOLVE_BUDGET): WeightMatrix {
    const passes = Math.max(3, Math.min(15, budget / (rows.length * this.cost)));
    return fitWeights(prior, rows, passes, 'squared-hinge');
  }

  /** Fits the calibration on margins from cross-validation. */
  #calibrate(allRows: TrainingRow[]): FastCalibration {
    const { outputTexts, config, isExclusive } = this.#context;
    const stride = Math.ceil((allRows.length * this.cost) / CALIBRATION_BUDGET);
    const rows = allRows.filter((_, index) => index % stride === 0);
    const heldOut: HeldOutMargins[] = [];
    for (let fold = 0; fold < Math.min(FOLD_COUNT, rows.length) && heldOut.length < CALIBRATION_SAMPLE_SIZE; fold++) {
      const trainingRows = rows.filter((_, index) => index % FOLD_COUNT !== fold);
      const weights = this.#solve(this.#prior, trainingRows, 0);
      for (let index = fold; index < rows.length; index += FOLD_COUNT) {
        const { features, targets } = rows[index];
        heldOut.push({ margins: multiplyWeights(features, weights, new Float32Array(outputTexts.length)), targets });
      }
    }
    return fitCalibration(
      heldOut,
      { isExclusive, slope: config.slope, shifts: new Float32Array(outputTexts.length) },
      config.calibrationDeviations,
    );
  }

  /**
   * Fits a student to the teacher's pseudo-labels on the pool, which finds terms that co-occur with the labelled ones.
   * The student is then the prior from which `rows` are refitted.
   */
  #selfTrain(teacher: FastModel, examples: TrainingExample[], rows: TrainingRow[]): FastModel {
    const decided = new Set(examples.map(({ features }) => features));
    const sample = this.#context.pool
      .slice(0, STUDENT_BUDGET / this.cost)
      .filter(({ features }) => !decided.has(features));
    if (sample.length < SELF_TRAINING.minPoolSize) return teacher;

    const teacherMargins = sample.map((example) => this.#computeMargins(teacher.weights, example));
    const teacherDeviation = computeMarginDeviation(teacherMargins);
    const shifts = teacher.calibration.shifts.map(() => 0);
    const sharpCalibration = { isExclusive: true, slope: STUDENT.sharpness / teacherDeviation, shifts };
    const costs = shifts.map(() => STUDENT.cost);
    const pseudoLabelled = sample.map(({ features }, index) => {
      const targets = toProbabilities(teacherMargins[index], sharpCalibration);
      for (let output = 0; output < targets.length; output++) targets[output] = 2 * targets[output] - 1;
      return { features, costs, targets };
    });
    const weights = this.#solve(fitWeights(this.#rulePrior, pseudoLabelled, STUDENT.passes, 'squared'), rows);

    // The student is overconfident, and cross-validation cannot detect it: the held-out labels leak through the
    // teacher.
    const inflation =
      computeMarginDeviation(sample.slice(0, 500).map((example) => this.#computeMargins(weights, example))) /
      teacherDeviation;
    const slope =
      teacher.calibration.slope /
      inflation ** (HALF_CORRECTION_EXAMPLES / (HALF_CORRECTION_EXAMPLES + examples.length));
    return { weights, calibration: { ...teacher.calibration, slope } };
  }
}

/** Fits weights to `rows`, regularised towards `prior`. */
function fitWeights(
  prior: WeightMatrix,
  rows: TrainingRow[],
  maxPasses: number,
  loss: DualOptions['loss'],
): WeightMatrix {
  const weights = copyWeights(prior);
  if (!rows.length) return weights;
  const outputCount = rows[0].targets.length;
  const targets = new Float32Array(rows.length * outputCount);
  const costs = new Float32Array(targets.length);
  rows.forEach((row, index) => {
    targets.set(row.targets, index * outputCount);
    costs.set(row.costs, index * outputCount);
  });
  const model = createLinearModel(
    rows.map(({ features }) => features),
    weights,
  );
  solveDual(model, { outputCount, targets, costs }, { loss, maxPasses, tolerance: 0.05, recheck: false, seed: 1 });
  return weights;
}

/** The root mean square of each margin's distance from its document's mean. */
function computeMarginDeviation(documents: Float32Array[]): number {
  let variance = 0;
  for (const margins of documents) {
    let sum = 0;
    let sumOfSquares = 0;
    for (const margin of margins) {
      sum += margin;
      sumOfSquares += margin * margin;
    }
    variance += sumOfSquares / margins.length - (sum / margins.length) ** 2;
  }
  return Math.sqrt(Math.max(1e-6, variance / documents.length));
}
