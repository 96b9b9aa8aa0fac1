// ResidentTrainer's graphs are plain ONNX, so on the CPU they can be compared with the trainers that are tested against
// PyTorch.
import { expect, test } from 'vitest';
import { createAccumulator } from '../../../src/main/ml/tensor/accumulator.ts';
import { add, logSoftmax, multiply, tanh } from '../../../src/main/ml/tensor/arithmetic.ts';
import { Graph } from '../../../src/main/ml/tensor/graph.ts';
import { dense, dropout, embedding, uniform } from '../../../src/main/ml/tensor/layers.ts';
import { roundUpLength } from '../../../src/main/ml/tensor/padding.ts';
import { Program } from '../../../src/main/ml/tensor/program.ts';
import { ResidentTrainer } from '../../../src/main/ml/tensor/resident-trainer.ts';
import { sum } from '../../../src/main/ml/tensor/shapes.ts';
import { createInitialState, STATE_PARTS, Trainer } from '../../../src/main/ml/tensor/trainer.ts';
import { createSeededRandom } from '../../../src/shared/random.ts';

const hardware = { device: 'cpu', threads: 1 };

function createModel(descent) {
  const graph = new Graph({ training: true });
  const [words, tags] = ['words', 'tags'].map((name) => graph.input(name, 'int32', ['tokens']));
  const embedded = add(
    embedding('word table', words, 60, 4, uniform(1)),
    embedding('tag table', tags, 3, 4, uniform(1), descent),
  );
  const logits = dense('head', tanh(dense('body', dropout(embedded, 0.25), 5)), 3);
  return { loss: multiply(sum(logSoftmax(logits)), -1), state: createInitialState(graph, createSeededRandom(1)) };
}

function createBatch(firstId, length) {
  const words = Int32Array.from({ length }, (_, index) => firstId + (index % 18));
  return { words: { data: words, shape: [length] }, tags: { data: words.map((id) => id % 2), shape: [length] } };
}

function expectSameState(actual, expected) {
  expect(actual.steps).toBe(expected.steps);
  for (const part of STATE_PARTS) {
    expect(Object.keys(actual[part])).toEqual(Object.keys(expected[part]));
    for (const [name, values] of Object.entries(expected[part])) {
      expect([...actual[part][name]], `${name} ${part}`).toEqual([...values].map((value) => expect.closeTo(value, 5)));
    }
  }
}

test('takes the steps of Trainer, also when it resumes from its own state', async () => {
  const batches = [createBatch(0, 5), createBatch(3, 30), createBatch(40, 9)];
  const takeStep = (trainer, index) =>
    trainer.step(batches[index], { rate: 0.01, weightDecay: 0.1, random: createSeededRandom(index) });
  const reference = createModel(10);
  const trainer = await Trainer.create(reference.loss, reference.state, 'cpu');
  let { state } = createModel(10);
  for (const indices of [[0, 1], [2]]) {
    const resident = await ResidentTrainer.create(createModel(10).loss, state, hardware);
    for (const index of indices) expect(await takeStep(resident, index)).toBeCloseTo(await takeStep(trainer, index), 3);
    state = await resident.readState();
    await resident.release();
  }
  expectSameState(state, await trainer.readState());
});

test('takes the clipped steps of Accumulator, where later parts of a batch read more rows', async () => {
  const getRateMultiplier = (name) => (name.startsWith('head') ? 20 : 1);
  const [first, second] = [createModel(), createModel()];
  const rule = { maxGradientNorm: 1, tableMomentum: true, getRateMultiplier };
  const trainers = [
    await ResidentTrainer.create(first.loss, first.state, hardware, rule),
    await createAccumulator(second.loss, second.state, hardware, getRateMultiplier),
  ];
  for (const trainer of trainers) {
    const random = createSeededRandom(2);
    for (const firstId of [0, 10]) {
      for (const part of [createBatch(firstId, 4), createBatch(firstId + 2, 40), createBatch(firstId + 30, 18)]) {
        await trainer.accumulate(part, random);
      }
      await trainer.update(0.01, 0.1);
    }
  }
  expectSameState(await trainers[0].readState(), await trainers[1].readState());
});

test('dropout zeroes the expected fraction of elements, keeps the mean, and draws independent masks', async () => {
  const size = 100_000;
  const x = new Graph({ training: true }).input('x', 'float32', ['size']);
  const program = await Program.compile({ first: dropout(x, 0.2), second: dropout(x, 0.2) }, hardware);
  const drawMasks = (length) =>
    program.run({ x: { data: new Float32Array(length).fill(1), shape: [length] } }, createSeededRandom(1));
  const shortMasks = await drawMasks(10);
  const { first, second } = await drawMasks(size);
  expect(new Set(first.data)).toEqual(new Set([0, 1.25]));
  expect(first.data.filter((value) => !value).length / size).toBeCloseTo(0.2, 2);
  expect(first.data.filter((value, index) => !value && !second.data[index]).length / size).toBeCloseTo(0.04, 2);
  // A resumed run has not seen the earlier batches, so a mask must not depend on how far the pool has grown.
  expect(first.data.subarray(0, 10)).toEqual(shortMasks.first.data);
});

test('a GPU sees 16 lengths up to 512 tokens', () => {
  const lengths = new Set(Array.from({ length: 513 }, (_, length) => roundUpLength(length)));
  expect([...lengths]).toEqual([16, 32, 48, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320, 384, 448, 512]);
});
