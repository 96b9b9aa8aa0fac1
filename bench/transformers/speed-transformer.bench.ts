// From raw text, with the same checkpoint and threads.
import { writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { type Checkpoint, readCheckpoint } from '../../src/main/ml/encoders/checkpoint.ts';
import { openTokenizer } from '../../src/main/ml/encoders/checkpoint/tokenizer.ts';
import { openEncoder } from '../../src/main/ml/encoders/encoder.ts';
import { computeSelectionScore } from '../../src/main/ml/metrics/point-metrics.ts';
import {
  initialiseTraining,
  type TextExample,
  createExampleTokenizer,
  trainNetwork,
} from '../../src/main/ml/neural/train.ts';
import { transformer } from '../../src/main/ml/neural/transformer.ts';
import { createSeededRandom } from '../../src/shared/random.ts';
import { readExamples } from '../neural/network-support.ts';
import { type Bench, runPeer, measureTime, createWorkDirectory } from '../support/harness.ts';
import { getCachedEncoder, SMALL } from './transformer-support.ts';
import { startChild } from '../../test/support/inference.ts';

const SIZES = { embedded: 400, steps: 3, training: 240, validation: 160 };
/** The Trainer's. The rate is high for BERT, but this small model needs it to learn in so few steps. */
const TRAINING_CONFIG = { epochs: 3, rate: 2e-4 };
const hardware = { device: 'cpu', threads: availableParallelism() } as const;

interface Comparison extends Bench {
  folder: string;
  encoder: Checkpoint;
  labels: number;
  examples: TextExample[];
}

function peer(work: string, { folder: directory, labels }: Comparison, examples: TextExample[], more: object) {
  const plan = join(createWorkDirectory('speed-transformer'), 'plan.json');
  const [texts, classes] = [examples.map(({ text }) => text), examples.map(({ classes }) => classes[0])];
  writeFileSync(plan, JSON.stringify({ ...hardware, folder: directory, labels, texts, classes, ...more }));
  return runPeer('pytorch', 'transformer_speed.py', work, plan);
}

async function compareEmbedding(comparison: Comparison) {
  const { folder: directory, examples, report } = comparison;
  const some = examples.slice(0, SIZES.embedded);
  const warmUp = examples.slice(-16).map(({ text }) => text);
  const encoder = await openEncoder({ name: SMALL, folder: directory }, { startChild, device: 'cpu' });
  await encoder.embed(warmUp);
  const own = await measureTime(() => encoder.embed(some.map(({ text }) => text))).finally(encoder.close);
  const { seconds, vectors } = peer('embed', comparison, some, { warmUp });
  const cosines = own.result.map((vector, row) =>
    vector.reduce((total, value, index) => total + value * vectors[row][index], 0),
  );
  report('Embedding, Assay', some.length / own.seconds, { unit: 'abstracts/s' });
  report('Embedding, against sentence-transformers', seconds / own.seconds, { unit: '×', atLeast: 2 });
  report('Embedding, least cosine with it', Math.min(...cosines), { atLeast: 0.99 });
}

/** All layers and every token, on a batch of like lengths, so that both sides do the same work. */
async function step(comparison: Comparison) {
  const { encoder, labels, examples, report } = comparison;
  const { ids } = openTokenizer(encoder.tokenizer);
  const training = examples.filter(({ text }) => ids(text).length > 245).slice(0, 16);
  const settings = transformer.settings.parse({ layers: 'all' });
  const { design, checkpoint } = initialiseTraining(
    transformer,
    settings,
    { multi: false, labels, training, validation: [], encoder },
    1,
  );
  const trainer = await transformer.createTrainer!(design, checkpoint.trainer, hardware);
  const read = createExampleTokenizer(design);
  const once = () =>
    trainer.step(training.map(read), { rate: 3e-5, weightDecay: 0.01, focus: 0, random: createSeededRandom(1) });
  await once();
  let own = 0;
  for (let count = 0; count < SIZES.steps; count++) own += (await measureTime(once)).seconds / SIZES.steps;
  await trainer.release();
  report('A step of 16 abstracts, Assay', own, { unit: 's' });
  report('A step, against PyTorch', peer('step', comparison, training, SIZES).seconds / own, { unit: '×', atLeast: 1 });
}

/** Assay has its defaults, without the blend. Its time includes its estimate and its validation. */
async function compareTraining(comparison: Comparison) {
  const { encoder, labels, examples, report } = comparison;
  const [training, validation] = [examples.slice(0, SIZES.training), examples.slice(-SIZES.validation)];
  const truth = validation.map(({ classes }) => classes);
  const [best] = peer('train', comparison, training, { ...TRAINING_CONFIG, tests: validation.map(({ text }) => text) })
    .map(({ seconds, guesses: predictions }) => ({ seconds, score: computeSelectionScore(truth, predictions) }))
    .sort((a, b) => b.score - a.score);
  const reached = (curve) => curve.at(-1).score >= best.score;
  const { result, seconds } = await measureTime(() =>
    trainNetwork(
      transformer,
      transformer.settings.parse({}),
      { multi: false, labels, training, validation, encoder },
      { ...hardware, seed: 1, shouldStop: reached },
    ),
  );
  report("The Trainer's best score", best.score);
  report('Its time to that score', best.seconds, { unit: 's' });
  report("Assay's best score", Math.max(...result.curve.map(({ score }) => score!)), { atLeast: best.score });
  report(`Its time for ${result.curve.length} epochs`, seconds, { unit: 's' });
  report("Assay's share of that time", reached(result.curve) ? seconds / best.seconds : Infinity, { atMost: 0.5 });
}

export default async function (bench: Bench) {
  const { folder: directory } = await getCachedEncoder(SMALL);
  const encoder = await readCheckpoint(directory);
  const { ids } = openTokenizer(encoder.tokenizer);
  const { parts, labels } = readExamples(bench.data, 'medical-abstracts/pool-test');
  // sentence-transformers would drop the end of a longer abstract, where Assay reads on.
  const examples = parts[0].filter(({ text }) => ids(text).length <= 254);
  const comparison = { ...bench, folder: directory, encoder, labels, examples };
  for (const run of [compareEmbedding, step, compareTraining]) await run(comparison);
}
