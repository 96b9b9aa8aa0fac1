import { openTokenizer } from '../encoders/checkpoint/tokenizer.ts';
import { Graph, type Weights } from '../tensor/graph.ts';
import { declareBatchInputs } from '../tensor/padding.ts';
import type { Network, TokenSequence } from './network.ts';
import { createTransformerTrainer } from './transformer/trainer.ts';
import { buildTransformer, MAX_WINDOWS, TUNED_PREFIX, getWindowCapacity, buildWindows } from './transformer/model.ts';
import { planTransformer } from './transformer/plan.ts';
import { type TransformerSettings, transformerSettings } from './transformer/settings.ts';

const INSIDE_WORD = /^[\p{LC}\p{M}\p{N}]{2}$/u;

/** Extends each subword token's span to its whole word, in place, so that a heat map marks words. */
function extendSpansToWords(text: string, tokens: TokenSequence): TokenSequence {
  const { starts, ends } = tokens;
  const joined = Array.from(
    starts,
    (start, index) => start <= ends[index - 1] && INSIDE_WORD.test(text.slice(start - 1, start + 1)),
  );
  for (let index = 1; index < starts.length; index++) if (joined[index]) starts[index] = starts[index - 1];
  for (let index = starts.length - 1; index > 0; index--) if (joined[index]) ends[index - 1] = ends[index];
  return tokens;
}

export const transformer: Network<TransformerSettings> = {
  title: 'Transformer',
  pretrained: true,
  // By default a step reads three tokens in ten.
  charactersPerToken: 12,
  settings: transformerSettings,
  planFineTuning: planTransformer,
  getSchedule: ({ epochs, rate, batchSize, warmUp, weightDecay, classWeights, patience }) => ({
    ...{ epochs: Number(epochs), rate: Number(rate), batchSize, linearDecay: true, warmUp, weightDecay },
    ...{ classWeights, patience, focus: 0 },
  }),
  initialise({ encoder: checkpoint, labels }, settings) {
    const { weights: pretrained, ...encoder } = checkpoint!;
    const graph = new Graph();
    buildTransformer(declareBatchInputs(graph), { words: 0, labels, encoder }, settings);
    const weights: Weights = {};
    for (const name of graph.parameters.keys()) {
      if (name.startsWith(TUNED_PREFIX)) weights[name] = pretrained[name.slice(TUNED_PREFIX.length)].data.slice();
      else if (name in pretrained) weights[name] = pretrained[name].data;
    }
    return { vocabulary: [], weights, encoder };
  },
  createTokenizer(_vocabulary, settings, encoder) {
    const { pieces } = openTokenizer(encoder!.tokenizer);
    const maxTokens = MAX_WINDOWS * getWindowCapacity(encoder!.config, settings);
    return (text) => {
      const subwords = pieces(text);
      const [ids, starts, ends] = [subwords.ids, subwords.starts, subwords.ends].map((list) =>
        Int32Array.from(list.slice(0, maxTokens)),
      );
      return extendSpansToWords(text, { ids, starts, ends });
    };
  },
  splitWindows: buildWindows,
  build: buildTransformer,
  createTrainer: createTransformerTrainer,
};
