import { z } from 'zod';
import type { Random } from '../../../shared/random.ts';
import { uniform } from '../tensor/layers.ts';
import type { Network } from './network.ts';
import { buildTextCnn } from './text-cnn/model.ts';
import { createTermTokenizer } from './text-cnn/preparation.ts';
import { chooseVocabulary, MAX_TOKENS } from './text-cnn/vocabulary.ts';

const settings = z.strictObject({
  tTest: z.boolean().default(true),
  embedding: z.int().min(1).max(512).default(100),
  /** Of each width. */
  filters: z.int().min(1).max(512).default(100),
  dropout: z.number().min(0).max(0.9).default(0.5),
  rate: z.number().positive().max(1).default(0.001),
  batchSize: z.int().min(1).max(512).default(16),
  epochs: z.int().min(1).max(1000).default(8),
  /** Without them, a few epochs on a small project hardly ever choose its rarer class. */
  classWeights: z.boolean().default(true),
});

/**
 * Scales each random embedding by its term's class gap, so that on few documents the filters learn discriminative terms
 * first.
 */
function initialiseEmbeddings(gaps: number[], width: number, random: Random): Float32Array {
  const maxGap = Math.max(Number.EPSILON, ...gaps);
  const table = new Float32Array((gaps.length + 1) * width);
  gaps.forEach((gap, index) => table.set(uniform(gap / maxGap)(width, random), (index + 1) * width));
  return table;
}

export const textCnn: Network<z.infer<typeof settings>> = {
  title: 'Text CNN',
  // Stop words and the terms that fail the t-test are not read.
  charactersPerToken: 15,
  settings,
  getSchedule: ({ epochs, batchSize, rate, classWeights }) => ({
    epochs,
    batchSize,
    rate,
    classWeights,
    weightDecay: 0,
    focus: 0,
  }),
  initialise(dataset, { tTest, embedding }, random) {
    const { gaps, ...chosen } = chooseVocabulary(dataset, tTest);
    return { ...chosen, weights: { ...(gaps && { embedding: initialiseEmbeddings(gaps, embedding, random) }) } };
  },
  createTokenizer(vocabulary) {
    const ids = new Map(vocabulary.map((term, index) => [term, index + 1]));
    return createTermTokenizer((term) => ids.get(term) ?? 0, MAX_TOKENS);
  },
  build: buildTextCnn,
};
