// Trains the model on ONNX Runtime. It must run in a separate process.
import type { Epoch } from '../../../../shared/models.ts';
import { type Random, createSeededRandom, shuffleInPlace } from '../../../../shared/random.ts';
import { multiply, softmax } from '../../../ml/tensor/arithmetic.ts';
import { Graph, type Value, type Weights } from '../../../ml/tensor/graph.ts';
import { focalLoss } from '../../../ml/tensor/losses.ts';
import { Program } from '../../../ml/tensor/program.ts';
import { sum } from '../../../ml/tensor/shapes.ts';
import { createInitialState, Trainer } from '../../../ml/tensor/trainer.ts';
import { categories } from './categories.ts';
import { createIdEncoder, type Pdcm, tokenisePhrase } from './model.ts';
import { computeLogits, readSide, type Side, sideNames, sides } from './network.ts';
import { buildSymptomVector } from './symptom-weights.ts';
import type { PdcmExample } from './terms.ts';
import type { Feed } from '../../../ml/tensor/feeds.ts';

const BATCH_SIZE = 64;
/** Training stops after this many epochs without a lower validation loss. */
const EARLY_STOPPING_EPOCHS = 2;
/** The model is too small to benefit from a second thread or a GPU. */
const HARDWARE = { device: 'cpu', threads: 1 } as const;

export interface PdcmTrainingPlan {
  sampleEpoch(random: Random): PdcmExample[];
  /** If empty, the last epoch is kept. */
  validation: PdcmExample[];
  epochs: number;
  rate: number;
  seed: number;
  /** An encoder's embedding for each vocabulary word, which replaces the model's embedding table. */
  vectors?: Record<Side, Float32Array[]>;
  /** Called after each step with the completed fraction of all epochs. A rejection cancels training. */
  onStep?(progress: number): void | Promise<void>;
}

export interface PdcmFitResult {
  model: Pdcm;
  curve: Epoch[];
  /** The 1-based epoch of `model`. */
  epoch: number;
}

function buildLogits(graph: Graph, { vocabulary }: Pdcm, vectors?: PdcmTrainingPlan['vectors']): Value {
  const [diagnosis, symptoms] = sideNames.map((side) =>
    readSide(graph, side, vectors?.[side] ?? vocabulary[side].length, 'batch'),
  );
  return computeLogits(diagnosis, symptoms);
}

function buildTotalLoss(logits: Value): Value {
  return sum(focalLoss(logits, logits.graph.input('targets', 'float32', logits.shape)));
}

/** Groups `examples` of similar length into batches, and returns each batch's feeds and example indices. */
function buildBatches(
  { vocabulary, symptomWeights }: Pdcm,
  examples: PdcmExample[],
): { indices: number[]; feeds: Record<string, Feed> }[] {
  const [diagnosisIds, symptomIds] = sideNames.map((side) => createIdEncoder(vocabulary, side));
  const ids = {
    diagnosis: examples.map(({ words }) => diagnosisIds(words)),
    symptoms: examples.map(({ symptoms }) => symptomIds(symptoms.flatMap(tokenisePhrase))),
  };
  // Lengths are bucketed, because sorting by exact length would separate the categories into different batches.
  const getLengthBucket = (index: number): number =>
    100 * (ids.diagnosis[index].length >> 2) + (ids.symptoms[index].length >> 2);
  const order = [...examples.keys()].sort((a, b) => getLengthBucket(a) - getLengthBucket(b));
  return Array.from({ length: Math.ceil(order.length / BATCH_SIZE) }, (_, batch) => {
    const indices = order.slice(batch * BATCH_SIZE, (batch + 1) * BATCH_SIZE);
    const buildFeed = (getValues: (example: PdcmExample) => number[]): Feed => ({
      data: Float32Array.from(indices.flatMap((position) => getValues(examples[position]))),
      shape: [indices.length, categories.length],
    });
    const feeds: Record<string, Feed> = {
      targets: buildFeed(({ category }) => categories.map((other) => Number(other === category))),
      'symptom weights': buildFeed(({ symptoms }) => buildSymptomVector(symptomWeights, symptoms)),
    };
    for (const side of sideNames) {
      const lengths = Int32Array.from(indices, (position) => ids[side][position].length);
      const shape = [Math.max(...lengths), indices.length];
      const data = new Int32Array(shape[0] * shape[1]).map(
        (_, index) => ids[side][indices[index % shape[1]]][Math.floor(index / shape[1])] ?? 0,
      );
      Object.assign(feeds, {
        [side]: { data, shape },
        [`${side} lengths`]: { data: lengths, shape: [indices.length] },
      });
    }
    return { indices, feeds };
  });
}

/** Returns the probabilities for each of `examples`, and the mean loss. */
export async function evaluatePdcm(
  model: Pdcm,
  examples: PdcmExample[],
): Promise<{ probabilities: number[][]; loss: number }> {
  const logits = buildLogits(new Graph({ fixed: model.weights }), model);
  const program = await Program.compile({ chances: softmax(logits), loss: buildTotalLoss(logits) }, HARDWARE);
  const result = { probabilities: new Array<number[]>(examples.length), loss: 0 };
  for (const { indices, feeds } of buildBatches(model, examples)) {
    const { chances, loss } = await program.run(feeds);
    const values = [...(chances.data as Float32Array)];
    indices.forEach(
      (position, row) =>
        (result.probabilities[position] = values.slice(row * categories.length, (row + 1) * categories.length)),
    );
    result.loss += (loss.data as Float32Array)[0] / examples.length;
  }
  await program.release();
  return result;
}

/** Precomputes the projection of the encoder's `vectors` as embedding tables, so that inference needs no encoder. */
function foldProjection(weights: Weights, vectors: PdcmTrainingPlan['vectors']): Weights {
  if (!vectors) return weights;
  const tables = sideNames.map((side) => {
    const { width } = sides[side];
    const [matrix, bias] = [weights[`${side}.narrowing.weight`], weights[`${side}.narrowing.bias`]];
    const table = new Float32Array(vectors[side].length * width).map((_, index) => {
      const [vector, column] = [vectors[side][Math.floor(index / width)], index % width];
      return vector.reduce(
        (total, value, position) => total + value * matrix[column * vector.length + position],
        bias[column],
      );
    });
    return [`${side}.embedding`, table];
  });
  return Object.fromEntries([...tables, ...Object.entries(weights).filter(([name]) => !name.includes('.narrowing.'))]);
}

/** Weights missing from `initialModel` are initialised randomly. */
export async function fitPdcm(
  initialModel: Pdcm,
  { sampleEpoch, validation, epochs, rate, seed, vectors, onStep }: PdcmTrainingPlan,
): Promise<PdcmFitResult> {
  const random = createSeededRandom(seed);
  const loss = multiply(
    buildTotalLoss(buildLogits(new Graph({ training: true }), initialModel, vectors)),
    1 / BATCH_SIZE,
  );
  const state = createInitialState(loss.graph, random, structuredClone(initialModel.weights));
  const trainer = await Trainer.create(loss, state, HARDWARE.device, HARDWARE.threads);
  const result: PdcmFitResult = { model: initialModel, curve: [], epoch: 0 };
  const { curve } = result;
  try {
    while (curve.length < Math.min(epochs, result.epoch + EARLY_STOPPING_EPOCHS)) {
      const batches = shuffleInPlace(buildBatches(initialModel, shuffleInPlace(sampleEpoch(random), random)), random);
      let total = 0;
      for (const [step, { feeds }] of batches.entries()) {
        const progress = (curve.length + step / batches.length) / epochs;
        total += await trainer.step(feeds, { rate: rate * (1 - progress), random });
        await onStep?.(progress);
      }
      const model = { ...initialModel, weights: foldProjection((await trainer.readState()).weights, vectors) };
      const validationLoss = validation.length ? (await evaluatePdcm(model, validation)).loss : undefined;
      const best = curve[result.epoch - 1]?.validationLoss ?? Infinity;
      curve.push({ loss: total / batches.length, validationLoss, focal: true });
      if ((validationLoss ?? 0) < best) Object.assign(result, { model, epoch: curve.length });
    }
  } finally {
    await trainer.release();
  }
  return result;
}
