// Compares Assay with what bench/peers/transformer_parity.py prints for the same case.
import { join } from 'node:path';
import { buildBertEmbeddings, buildBertLayers } from '../../../src/main/ml/encoders/bert.ts';
import { readCheckpoint } from '../../../src/main/ml/encoders/checkpoint.ts';
import { getWeightArrays } from '../../../src/main/ml/encoders/frozen.ts';
import { Scorer } from '../../../src/main/ml/neural/scorer.ts';
import { initialiseTraining, createExampleTokenizer } from '../../../src/main/ml/neural/train.ts';
import { transformer } from '../../../src/main/ml/neural/transformer.ts';
import { HEAD_RATE_MULTIPLIER } from '../../../src/main/ml/neural/transformer/trainer.ts';
import { Graph } from '../../../src/main/ml/tensor/graph.ts';
import { Program } from '../../../src/main/ml/tensor/program.ts';
import { createSeededRandom } from '../../../src/shared/random.ts';

const texts = [
  'The patient has had a dry cough and fever for three weeks, with no rash. We review a trial of TB care in the cafe.',
  'No fever.',
  'A review of the trial (38.5 °C)',
  'rash and cough',
];

export function createParityCase(directory, { layers = 'all', tokens = 64, multi = false, cased = false } = {}) {
  const settings = { layers, tokens, rate: 1e-3, weightDecay: 0.1, dropout: 0, tokenShare: 1 };
  return {
    folder: directory,
    texts,
    multi,
    settings,
    headPace: HEAD_RATE_MULTIPLIER,
    tokenizer: cased ? { do_lower_case: false } : {},
  };
}

const tiny = (name) => join(import.meta.dirname, '../encoders/fixtures', name);

export const tinyCases = {
  BERT: createParityCase(tiny('bert'), { cased: true }),
  ELECTRA: createParityCase(tiny('electra')),
  ALBERT: createParityCase(tiny('albert')),
  'BERT with sigmoids, in windows': createParityCase(tiny('bert-uncased'), { tokens: 12, multi: true }),
  "BERT's top layer, in windows": createParityCase(tiny('bert-uncased'), { layers: 1, tokens: 12 }),
};

/** The distance of the values from the peer's sketch, relative to its norm. */
function computeRelativeError(values, [length, ...products]) {
  const actual = [0, 0, 0];
  values.forEach((value, index) => {
    actual[0] += value * value;
    actual[1] += value * Math.sin(index);
    actual[2] += value * Math.cos(0.37 * index);
  });
  const gaps = [Math.sqrt(actual[0]) - length, actual[1] - products[0], actual[2] - products[1]];
  return Math.max(...gaps.map(Math.abs)) / length;
}

/** The count of texts whose ids differ, and the largest error of each other kind. */
export async function measureParityErrors({ folder: directory, texts, multi, settings: given }, peer) {
  const hardware = { device: 'cpu' };
  const encoder = await readCheckpoint(directory);
  const { config } = encoder;
  const settings = transformer.settings.parse(given);
  const training = texts.map((text, index) => ({ text, classes: [index % 3] }));
  const { design, checkpoint } = initialiseTraining(
    transformer,
    settings,
    { multi, labels: 3, training, validation: [], encoder },
    1,
  );
  const examples = training.map(createExampleTokenizer(design));

  const input = new Graph({ fixed: getWeightArrays(encoder) }).input('ids', 'int32', ['batch', 'tokens']);
  const whole = await Program.compile(
    { states: buildBertLayers(buildBertEmbeddings(input, config), config, [0, config.layers]) },
    hardware,
  );
  const states = [];
  for (const [index, { ids }] of examples.entries()) {
    const [data] = transformer.splitWindows(ids, design.shape, settings);
    states.push(
      computeRelativeError(
        (await whole.run({ ids: { data, shape: [1, data.length] } })).states.data,
        peer.states[index],
      ),
    );
  }
  await whole.release();

  const { weights } = checkpoint.trainer;
  weights['head.weight'] = weights['head.weight'].map((_, index) => 0.1 * Math.sin(index));
  const scorer = new Scorer(design, weights, hardware);
  const probabilities = await scorer
    .computeProbabilities(examples.map(({ ids }) => ids))
    .finally(() => scorer.release());

  const before = structuredClone(weights);
  const trainer = await transformer.createTrainer(design, checkpoint.trainer, hardware);
  const loss = await trainer.step(examples, { ...settings, focus: 0, random: createSeededRandom(1) });
  const { state } = await trainer.evaluate([]).finally(trainer.release);
  // Softmax ignores a key's bias, so its gradient is rounding noise.
  const names = [...new Set([...Object.keys(state.mean), ...Object.keys(peer.gradients)])].filter(
    (name) => !name.endsWith('key.bias'),
  );
  const getMaxError = (of, sketches) =>
    Math.max(...names.map((name) => computeRelativeError(of(name), sketches[name])));
  return {
    ids: examples.filter(({ ids }, index) => String(ids) !== String(peer.ids[index].slice(1, -1))).length,
    states: Math.max(...states),
    probabilities: Math.max(...probabilities.map((value, index) => Math.abs(value - peer.probabilities[index]))),
    loss: Math.abs(loss / peer.loss - 1),
    // After one step, Adam's mean is a tenth of the gradient.
    gradients: getMaxError((name) => state.mean[name].map((value) => 10 * value), peer.gradients),
    changes: getMaxError(
      (name) => state.weights[name].map((value, index) => value - before[name][index]),
      peer.changes,
    ),
  };
}
