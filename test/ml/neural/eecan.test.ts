import { expect, test } from 'vitest';
import { eecan } from '../../../src/main/ml/neural/eecan.ts';
import { selectWords, createWordTokenizer } from '../../../src/main/ml/neural/eecan/tokenizer.ts';
import { trainWord2vec } from '../../../src/main/ml/neural/eecan/word2vec.ts';
import { openNetwork } from '../../../src/main/ml/neural/model.ts';
import { trainNetwork } from '../../../src/main/ml/neural/train.ts';
import { computeValidationMetrics } from '../../../src/main/ml/neural/validation-metrics.ts';
import { createSeededRandom } from '../../../src/shared/random.ts';
import { topics } from '../../support/keyword-notes.ts';
import { createTopicExamples } from './support.ts';

const trainEecan = (input) =>
  trainNetwork(eecan, eecan.settings.parse({ leastSteps: 0, ...input }), createTopicExamples(120), {
    seed: 1,
    device: 'cpu',
  });

test('an unknown word is read by the ending that it shares, and reading stops at 3,500 tokens', () => {
  const words = selectWords(['fever with gastritis', 'fever with dermatitis']);
  const read = createWordTokenizer(words);
  expect([...read('Fever, nephritis').ids].map((id) => words[id - 1])).toEqual(['fever', '-itis']);
  expect(read('fever '.repeat(4000)).ids).toHaveLength(3500);
});

test('word2vec puts words that share documents nearer than words that never do', () => {
  const random = createSeededRandom(1);
  const [words, width] = [200, 16];
  const documents = Array.from({ length: 400 }, (_, index) =>
    new Int32Array(40).map(() => (index % 2) * 100 + 100 * random()),
  );
  const vectors = trainWord2vec(documents, words, { width, epochs: 10, window: 5 }, random);
  const computeCosine = (a, b) =>
    vectors.subarray(a * width, (a + 1) * width).reduce((sum, x, index) => sum + x * vectors[b * width + index], 0);
  for (let word = 1; word < 100; word++) expect(computeCosine(0, word)).toBeGreaterThan(computeCosine(0, 100 + word));
});

test.each(['multi-layer', 'sum-pooling'])("%s attention marks each label's own words", async (attention) => {
  const { design, best } = await trainEecan({ attention, epochs: 12, blocks: 2 });
  const model = { ...design, network: 'eecan', weights: best.weights, classes: Object.keys(topics), threshold: 0.5 };
  const text =
    'clinic visit morning angina stent murmur review letter ward nurse plan rash eczema blister daughter chart';
  const [{ labels, evidence }] = await openNetwork(model).answer([text], true);
  expect(labels.toSorted()).toEqual(['heart', 'skin']);
  for (const label of labels) {
    const { start, end } = evidence.find((mark) => mark.label === label && mark.weight === 1);
    expect(topics[label]).toContain(text.slice(start, end));
  }
});

test('the loss becomes focal once validation loss plateaus, unless its focus is 0', async () => {
  const still = { rate: 1e-7, epochs: 3, blocks: 0 };
  expect((await trainEecan(still)).curve.map(({ focal }) => focal)).toEqual([false, false, true]);
  expect((await trainEecan({ ...still, focus: 0 })).curve.map(({ focal }) => focal)).toEqual([false, false, false]);
});

test('the threshold is the one nearest to a half that does best on validation', () => {
  const metrics = computeValidationMetrics(Float64Array.of(0.32, 0.1, 0.2, 0.9), {
    multi: true,
    classes: 2,
    labels: [[0], [1]],
  });
  const loss = -Math.log(0.32 * 0.9 * 0.8 * 0.9) / 2;
  expect(metrics).toEqual({ threshold: 0.3, score: 1, macroF1: 1, loss: expect.closeTo(loss, 9) });
});
