import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { readCheckpoint } from '../../../src/main/ml/encoders/checkpoint.ts';
import { chooseSlopes } from '../../../src/main/ml/neural/blend.ts';
import { fitNetwork } from '../../../src/main/ml/neural/fit.ts';
import { Scorer } from '../../../src/main/ml/neural/scorer.ts';
import { initialiseTraining, createExampleTokenizer, trainNetwork } from '../../../src/main/ml/neural/train.ts';
import { transformer } from '../../../src/main/ml/neural/transformer.ts';
import { choosePlan } from '../../../src/main/ml/neural/transformer/plan.ts';
import { sampleView } from '../../../src/main/ml/neural/transformer/input-source.ts';
import { scaleTemperature } from '../../../src/main/ml/neural/transformer/temperature.ts';
import { createSeededRandom } from '../../../src/shared/random.ts';
import { measureParityErrors, tinyCases } from './transformer-parity.ts';

// Made by bench/transformers/transformer-fixtures.ts.
const peers = JSON.parse(readFileSync(new URL('fixtures/transformers.json', import.meta.url), 'utf8'));

describe('against transformers', () => {
  test.each(Object.keys(tinyCases).map((name, index) => [name, index]))(
    '%s has the same ids, hidden states and training step',
    async (name, index) => {
      const errors = await measureParityErrors(tinyCases[name], peers[index]);
      // Frozen states are kept in half precision.
      const slack = tinyCases[name].settings.layers === 'all' ? 1 : 20;
      expect(errors.ids).toBe(0);
      expect(Math.max(errors.states, errors.probabilities)).toBeLessThan(1e-5);
      expect(Math.max(errors.loss, errors.gradients)).toBeLessThan(1e-4 * slack);
      expect(errors.changes).toBeLessThan(0.02);
    },
  );
});

const encoder = await readCheckpoint(tinyCases.ELECTRA.folder);
const hardware = { seed: 1, device: 'cpu', threads: 1 };

async function trainTransformer(input, training, validation = [], multi = false) {
  const settings = transformer.settings.parse({ layers: 1, rate: 0.005, dropout: 0, ...input });
  const { design, best, curve } = await trainNetwork(
    transformer,
    settings,
    { multi, labels: 2, training, validation, encoder },
    hardware,
  );
  const score = async (text, explain) => {
    const scorer = new Scorer(design, best.weights, hardware);
    return scorer
      .computeProbabilities([createExampleTokenizer(design)({ text }).ids], explain)
      .finally(() => scorer.release());
  };
  return { best, curve, score };
}

const repeated = (count, text, label) => Array.from({ length: count }, () => ({ text, classes: [label] }));

describe('fine-tuning', () => {
  test('finds one word in the last window of a long note, and attributes the label to it', async () => {
    const filler = (count) => 'the patient has had a review '.repeat(count);
    const notes = Array.from({ length: 32 }, (_, index) => ({
      text: `${filler(index % 5)}${index % 2 ? 'fever' : 'trial'} ${filler(index % 3)}`,
      classes: index % 2 ? [1] : [],
    }));
    const { score } = await trainTransformer({ layers: 'all', tokens: 10, epochs: 25, batchSize: 8 }, notes, [], true);
    let weights;
    const [, result] = await score(`${filler(8)}fever`, (_, __, weightsOf) => (weights = weightsOf(1)));
    const [, absent] = await score(`${filler(8)}trial`);
    expect(result).toBeGreaterThan(0.8);
    expect(absent).toBeLessThan(0.2);
    expect(weights).toHaveLength(49);
    expect(weights.indexOf(Math.max(...weights))).toBeGreaterThan(41);
  });

  test('stops once validation loss has not fallen for three epochs, and keeps the best epoch', async () => {
    const training = [...repeated(8, 'fever', 0), ...repeated(8, 'rash', 1)];
    const { curve, best, score } = await trainTransformer({ epochs: 10, warmUp: 0 }, training, repeated(4, 'fever', 1));
    expect([curve.length, best.epoch]).toEqual([4, 1]);
    expect(-Math.log((await score('fever'))[1])).toBeCloseTo(curve[0].validationLoss, 2);
  });

  test('keeps the weights of the best epoch when it resumes from that epoch', async () => {
    const settings = transformer.settings.parse({ layers: 1, epochs: 3, rate: 0.005, warmUp: 0 });
    const [training, validation] = [[...repeated(8, 'fever', 0), ...repeated(8, 'rash', 1)], repeated(4, 'fever', 1)];
    const { design, checkpoint } = initialiseTraining(
      transformer,
      settings,
      { multi: false, labels: 2, training, encoder },
      1,
    );
    const read = createExampleTokenizer(design);
    const trainingPlan = {
      schedule: transformer.getSchedule(settings),
      getExamples: () => training.map(read),
      validation: validation.map(read),
    };
    const first = await fitNetwork(design, trainingPlan, checkpoint, { ...hardware, shouldStop: () => true });
    const { best, curve } = await fitNetwork(design, trainingPlan, structuredClone(first), hardware);
    expect(curve).toHaveLength(3);
    expect(best).toEqual(first.best);
  });

  test('gives a rare label the weight of a common one only when asked, and leaves the encoder as it was', async () => {
    const before = structuredClone(encoder.weights);
    const training = [...repeated(18, 'cough', 0), ...repeated(2, 'cough', 1)];
    for (const [classWeights, expected] of [
      [false, 0.1],
      [true, 0.5],
    ]) {
      const { score } = await trainTransformer({ epochs: 60, batchSize: 20, rate: 0.001, classWeights }, training);
      expect((await score('cough'))[1]).toBeCloseTo(expected, 1);
    }
    expect(encoder.weights).toEqual(before);
  });

  test("a step's sample of a window has the right size, and keeps its ends and its order", () => {
    const random = createSeededRandom(1);
    for (const count of [2, 9, 40]) {
      const positions = [...sampleView(new Int32Array(40), count, random).positions];
      expect([positions.length, positions[0], positions.at(-1)]).toEqual([count, 0, 39]);
      expect(positions).toEqual([...new Set(positions)].sort((a, b) => a - b));
    }
  });
});

describe('calibration', () => {
  // Right nine times in ten, so the true log-odds are ln 9.
  const targets = {
    multi: false,
    classes: 2,
    labels: Array.from({ length: 1000 }, (_, index) => [index % 10 ? 0 : 1]),
  };

  test('the temperature undoes logits that are twice too large', () => {
    const logits = targets.labels.map(() => [Float32Array.of(2 * Math.log(9), 0)]);
    expect(scaleTemperature(logits, targets).temperature).toBeCloseTo(2, 1);
  });

  test('a blend favours the informative member, and has equal slopes without validation', () => {
    const predictions = (of) => Float64Array.from(targets.labels.flatMap((_, index) => of(index)));
    const members = [predictions(() => [0.9, 0.1]), predictions((index) => (index % 3 ? [0.1, 0.9] : [0.9, 0.1]))];
    expect(chooseSlopes(members, targets)).toEqual([1, 0]);
    expect(chooseSlopes([new Float64Array(), new Float64Array()], { ...targets, labels: [] })).toEqual([0.5, 0.5]);
  });
});

describe('the plan for BERT-base on 2,000 abstracts', () => {
  const base = {
    vocabulary: 30522,
    positions: 512,
    embedding: 768,
    hidden: 768,
    intermediate: 3072,
    layers: 12,
    heads: 12,
  };
  const outline = { ...encoder, config: { ...encoder.config, ...base } };
  const work = { encoder: outline, texts: ['cough '.repeat(400)], training: 2000, validation: 200 };
  const plan = (input, pace, memory = 64e9) => choosePlan(transformer.settings.parse(input), work, pace, memory);

  test('gives up layers on a slower or smaller machine, within the time and memory', () => {
    const [fast, slow, small] = [plan({}, 1e-13), plan({}, 1e-11), plan({}, 1e-13, 5.5e9)];
    expect(slow.settings.layers).toBeLessThan(fast.settings.layers);
    expect(slow.seconds).toBeLessThanOrEqual(60 * slow.settings.minutes);
    expect(small.settings.layers).toBeLessThan(fast.settings.layers);
    expect(small.bytes).toBeLessThan(6e9);
  });

  test('keeps what the user set, and refuses what cannot fit', () => {
    const input = { layers: 'all', epochs: 10, rate: 3e-5 };
    expect(plan(input, 1e-11).settings).toMatchObject(input);
    expect(() => plan(input, 1e-11, 2e9)).toThrow('Train fewer layers');
  });
});
