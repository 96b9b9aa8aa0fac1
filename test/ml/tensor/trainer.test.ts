import { expect, test } from 'vitest';
import { multiply } from '../../../src/main/ml/tensor/arithmetic.ts';
import { Graph } from '../../../src/main/ml/tensor/graph.ts';
import { embedding, zeros } from '../../../src/main/ml/tensor/layers.ts';
import { sum } from '../../../src/main/ml/tensor/shapes.ts';
import { createInitialState, Trainer } from '../../../src/main/ml/tensor/trainer.ts';
import { createSeededRandom } from '../../../src/shared/random.ts';

const random = createSeededRandom(1);

test('AdamW matches a worked calculation', async () => {
  const graph = new Graph({ training: true });
  const w = graph.parameter('w', [1, 1], zeros);
  const trainer = await Trainer.create(
    sum(multiply(w, w)),
    createInitialState(graph, random, { w: Float32Array.of(1) }),
    'cpu',
  );
  const options = { rate: 0.1, weightDecay: 0.5, random };
  // Step 1: 1 × 0.95 − 0.1 = 0.85. Step 2: the gradient is 1.7, the corrected mean 0.35 / 0.19, and the corrected
  // variance 0.006886 / 0.001999, so 0.85 × 0.95 − 0.1 × 1.84211 / 1.85600 = 0.70825.
  expect(await trainer.step({}, options)).toBe(1);
  expect(await trainer.step({}, options)).toBeCloseTo(0.85 ** 2, 5);
  expect((await trainer.readState()).weights.w[0]).toBeCloseTo(0.70825, 4);
});

test('a table may follow its plain gradient instead, and no step moves it by more than 1', async () => {
  const graph = new Graph({ training: true });
  const loss = sum(embedding('table', graph.input('ids', 'int32', ['tokens']), 3, 1, zeros, 10));
  const trainer = await Trainer.create(loss, createInitialState(graph, random), 'cpu');
  const ids = new Int32Array(1000).fill(2, 1);
  await trainer.step({ ids: { data: ids, shape: [1000] } }, { rate: 0.001, random });
  expect([...(await trainer.readState()).weights.table]).toEqual(
    [-0.01, 0, -1].map((value) => expect.closeTo(value, 5)),
  );
});

test('only the rows of a table that a batch uses move', async () => {
  const graph = new Graph({ training: true });
  const loss = sum(embedding('table', graph.input('ids', 'int32', ['tokens']), 4, 1, zeros));
  const trainer = await Trainer.create(loss, createInitialState(graph, random), 'cpu');
  await trainer.step({ ids: { data: Int32Array.of(3, 1, 3), shape: [3] } }, { rate: 0.5, random });
  const { weights, variance } = await trainer.readState();
  expect([...weights.table]).toEqual([0, -0.5, 0, -0.5].map((value) => expect.closeTo(value, 5)));
  expect([...variance.table]).toEqual([0, 0.001, 0, 0.004].map((value) => expect.closeTo(value, 5)));
});
