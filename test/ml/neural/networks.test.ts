import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { createBatchFeeds, buildLoss } from '../../../src/main/ml/neural/default-trainer.ts';
import { createDesign } from '../../../src/main/ml/neural/network.ts';
import { Scorer } from '../../../src/main/ml/neural/scorer.ts';
import { getNetwork } from '../../../src/main/ml/neural/registry.ts';
import { trainNetwork } from '../../../src/main/ml/neural/train.ts';
import { buildGradients } from '../../../src/main/ml/tensor/gradients.ts';
import { Graph, countElements } from '../../../src/main/ml/tensor/graph.ts';
import { Program } from '../../../src/main/ml/tensor/program.ts';
import { createTopicExamples } from './support.ts';

// Made by bench/neural/network-fixtures.ts.
const fixture = JSON.parse(readFileSync(new URL('fixtures/networks.json', import.meta.url), 'utf8'));
const documents = fixture.documents.map((ids) => Int32Array.from(ids));
const { labels } = fixture;

function createFixtureWeights(name, shape) {
  const phase = Buffer.from(name).reduce((total, byte) => total + byte);
  return new Float32Array(countElements(shape)).map((_, index) => 0.2 * Math.sin(index * index + phase));
}

describe.each(fixture.cases)('$network with $settings', (existing) => {
  const network = getNetwork(existing.network);
  const settings = { ...network.settings.parse(existing.settings), dropout: 0, tokenDropout: 0 };
  const vocabulary = Array(fixture.words - 1).fill('');
  const design = createDesign(network, { settings, vocabulary, multi: existing.network === 'eecan', labels });
  const loss = buildLoss(design, new Graph({ training: true }));
  const parameters = [...loss.graph.parameters];
  const weights = Object.fromEntries(parameters.map(([name, { shape }]) => [name, createFixtureWeights(name, shape)]));

  test("has PyTorch's loss and gradients", async () => {
    const gradientOutputs = buildGradients(
      loss,
      parameters.map(([, { value }]) => value),
    );
    const outputs = Object.fromEntries(parameters.map(([name], index) => [`slope of ${name}`, gradientOutputs[index]]));
    const program = await Program.compile({ loss, ...outputs }, { device: 'cpu' });
    const examples = documents.map((ids, index) => ({ ids, classes: existing.classes[index], weight: 1 }));
    const results = await program.run({
      ...createBatchFeeds(examples, labels, existing.focus),
      ...Object.fromEntries(parameters.map(([name, { shape }]) => [name, { data: weights[name], shape }])),
    });
    expect(results.loss.data[0]).toBeCloseTo(existing.loss, 5);
    expect(Object.keys(weights).sort()).toEqual(Object.keys(existing.gradients).sort());
    for (const [name, expected] of Object.entries(existing.gradients)) {
      const { data } = results[`slope of ${name}`];
      const samples = expected.slice(1).map((_, index, { length }) => data[Math.floor((index * data.length) / length)]);
      const errors = [Math.hypot(...data), ...samples].map((value, index) => Math.abs(value - expected[index]));
      expect(Math.max(...errors), name).toBeLessThan(1e-4 * expected[0] + 1e-8);
    }
  });

  test('predicts the same with and without padding', async () => {
    const scorer = new Scorer(design, weights, { device: 'cpu' });
    const together = await scorer.computeProbabilities(documents);
    for (const [index, ids] of documents.entries()) {
      const alone = [...(await scorer.computeProbabilities([ids]))].map((value) => expect.closeTo(value, 6));
      expect([...together.subarray(labels * index, labels * (index + 1))]).toEqual(alone);
    }
  });
});

test.each([
  ['text-cnn', { epochs: 2 }],
  ['eecan', { epochs: 2, leastSteps: 0, word2vecEpochs: 2 }],
])('a seed repeats a run of %s, and another seed does not', async (name, input) => {
  const network = getNetwork(name);
  const run = (seed) =>
    trainNetwork(network, network.settings.parse(input), createTopicExamples(40), { seed, device: 'cpu' });
  const [first, again, other] = [await run(1), await run(1), await run(2)];
  const bytes = ({ best }) => Buffer.concat(Object.values(best.weights).map(({ buffer }) => Buffer.from(buffer)));
  expect(bytes(again).equals(bytes(first))).toBe(true);
  expect(bytes(other).equals(bytes(first))).toBe(false);
  expect(first.curve[1].loss).toBeLessThan(first.curve[0].loss);
});
