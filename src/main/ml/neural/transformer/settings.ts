import { z } from 'zod';

/** Chosen to suit the encoder, the documents and the machine. */
const auto = z.literal('auto');

export const transformerSettings = z.strictObject({
  /** How many of the top layers learn. With `all`, the embeddings learn too. */
  layers: z
    .union([z.int().min(0).max(100), z.literal('all'), auto], 'Give a number of layers, all or auto')
    .default('auto'),
  /** The maximum. Early stopping may end the run sooner. */
  epochs: z.union([z.int().min(1).max(100), auto], 'Give a number from 1 to 100, or auto').default('auto'),
  /** The time budget for resolving `layers` and `epochs`. */
  minutes: z.number().positive().max(100_000).default(20),
  rate: z.union([z.number().positive().max(0.01), auto], 'Give a rate up to 0.01, or auto').default('auto'),
  batchSize: z.int().min(1).max(1024).default(16),
  /** The fraction of the steps over which the learning rate rises. */
  warmUp: z.number().min(0).max(0.9).default(0.1),
  weightDecay: z.number().min(0).max(1).default(0.01),
  classWeights: z.boolean().default(false),
  /** Whether to blend with a linear model on words. */
  blend: z.boolean().default(true),
  patience: z.int().min(1).max(100).default(3),
  /** The maximum number of tokens in a window. */
  tokens: z.int().min(8).max(512).default(512),
  /** The fraction of a window's frozen states that a training step reads, resampled at each step. */
  tokenShare: z.number().min(0.05).max(1).default(0.3),
  dropout: z.number().min(0).max(0.9).default(0.1),
});

export type TransformerSettings = z.infer<typeof transformerSettings>;
