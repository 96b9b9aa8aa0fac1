import { z } from 'zod';
import type { Random } from '../../../shared/random.ts';
import { buildEecan, EMBEDDING_WIDTH } from './eecan/model.ts';
import { selectWords, createWordTokenizer } from './eecan/tokenizer.ts';
import { trainWord2vec } from './eecan/word2vec.ts';
import type { InitialisationData, Network } from './network.ts';

/** A wide context makes word similarity topical rather than syntactic. */
const CONTEXT_WINDOW = 40;
/** Limits epochs × tokens for word2vec, since a large project needs fewer passes. */
const MAX_WORD2VEC_TOKENS = 15_000_000;
const WORD_VECTOR_NORM = 5;

const settings = z.strictObject({
  /** At 0 the embeddings start at random. */
  word2vecEpochs: z.int().min(0).max(100).default(20),
  blocks: z.int().min(0).max(4).default(4),
  attention: z.enum(['multi-layer', 'sum-pooling']).default('multi-layer'),
  dropout: z.number().min(0).max(0.9).default(0.3),
  /** The fraction of tokens that each step masks. */
  tokenDropout: z.number().min(0).max(0.9).default(0.15),
  /** The focal loss's exponent. At 0 the loss stays binary cross-entropy. */
  focus: z.number().min(0).max(5).default(2),
  rate: z.number().positive().max(1).default(0.006),
  batchSize: z.int().min(1).max(512).default(16),
  epochs: z.int().min(1).max(1000).default(5),
  /** A small project gets more epochs, to reach this many steps. */
  leastSteps: z.int().min(0).max(100_000).default(600),
});

function trainWordVectors(texts: string[], vocabulary: string[], maxEpochs: number, random: Random): Float32Array {
  const tokenise = createWordTokenizer(vocabulary);
  const documents = texts.map((text) => tokenise(text).ids);
  const tokens = documents.reduce((total, { length }) => total + length, 1);
  const epochs = Math.min(maxEpochs, Math.ceil(MAX_WORD2VEC_TOKENS / tokens));
  const vectors = trainWord2vec(
    documents,
    vocabulary.length + 1,
    { width: EMBEDDING_WIDTH, epochs, window: CONTEXT_WINDOW },
    random,
  );
  return vectors.map((value) => value * WORD_VECTOR_NORM);
}

/** Returns each label's smoothed prior log-odds, which initialise the output bias. */
function computePriorLogOdds({ answers, labels }: InitialisationData): Float32Array {
  const counts = new Float32Array(labels);
  for (const answer of answers) for (const label of answer) counts[label]++;
  return counts.map((count) => Math.log((count + 0.5) / (answers.length - count + 0.5)));
}

export const eecan: Network<z.infer<typeof settings>> = {
  title: 'EECAN',
  codes: true,
  readsUnlabelled: true,
  charactersPerToken: 5,
  settings,
  getSchedule: ({ epochs, leastSteps, batchSize, rate, focus }) => ({
    epochs,
    leastSteps,
    batchSize,
    rate,
    linearDecay: true,
    weightDecay: 0,
    focus,
  }),
  initialise(dataset, { word2vecEpochs }, random) {
    const texts = [...dataset.texts, ...dataset.otherTexts];
    const vocabulary = selectWords(texts);
    const words = word2vecEpochs ? { words: trainWordVectors(texts, vocabulary, word2vecEpochs, random) } : undefined;
    return { vocabulary, weights: { ...words, 'output.bias': computePriorLogOdds(dataset) } };
  },
  createTokenizer: createWordTokenizer,
  build: buildEecan,
};
