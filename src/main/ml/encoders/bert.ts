// BERT, ELECTRA and ALBERT as one graph, for embedding and for training. Parameters have a checkpoint's names.
import { gelu, geluTanh } from '../tensor/activations.ts';
import { add, relu } from '../tensor/arithmetic.ts';
import { attention } from '../tensor/attention.ts';
import type { Value } from '../tensor/graph.ts';
import { dense, dropout, embedding, layerNorm, zeros } from '../tensor/layers.ts';
import { gather, buildPositions, slice } from '../tensor/shapes.ts';
import type { CheckpointConfig } from './checkpoint/config.ts';

const ACTIVATIONS = { gelu, 'gelu-tanh': geluTanh, relu };

const BERT = {
  layer: (index: number) => `encoder.layer.${index}`,
  projection: 'embeddings_project',
  heads: 'attention.self',
  merge: 'attention.output.dense',
  firstNorm: 'attention.output.LayerNorm',
  widen: 'intermediate.dense',
  narrow: 'output.dense',
  secondNorm: 'output.LayerNorm',
};
const ALBERT: typeof BERT = {
  layer: () => 'encoder.albert_layer_groups.0.albert_layers.0',
  projection: 'encoder.embedding_hidden_mapping_in',
  heads: 'attention',
  merge: 'attention.dense',
  firstNorm: 'attention.LayerNorm',
  widen: 'ffn',
  narrow: 'ffn_output',
  secondNorm: 'full_layer_layer_norm',
};
const NAMES = { bert: BERT, electra: BERT, albert: ALBERT };

interface BertOptions {
  /** The prefix of each parameter's name. */
  prefix?: string;
  dropout?: number;
  /** [batch, tokens, 1], where the batch is padded. */
  mask?: Value;
}

/** From ids of [batch, tokens] to states of [batch, tokens, hidden]. */
export function buildBertEmbeddings(ids: Value, config: CheckpointConfig, options: BertOptions = {}): Value {
  const { prefix = '', dropout: rate = 0 } = options;
  const { architecture, embedding: width, hidden } = config;
  const getWeightName = (part: string): string => `${prefix}embeddings.${part}_embeddings.weight`;
  const declareTable = (part: string, rows: number): Value =>
    ids.graph.parameter(getWeightName(part), [rows, width], zeros);

  const words = embedding(getWeightName('word'), ids, config.vocabulary, width, zeros);
  const positions = gather(declareTable('position', config.positions), buildPositions(ids));
  const firstSegment = slice(declareTable('token_type', config.tokenTypes), 0, 0, 1);
  const sum = add(words, add(positions, firstSegment));
  const states = dropout(layerNorm(`${prefix}embeddings.LayerNorm`, sum, config.normEpsilon), rate);
  const projects = architecture === 'albert' || width !== hidden;
  return projects ? dense(prefix + NAMES[architecture].projection, states, hidden) : states;
}

/** Takes states through the layers from `from` up to `to`. */
export function buildBertLayers(
  states: Value,
  config: CheckpointConfig,
  [from, to]: [number, number],
  { prefix = '', dropout: rate = 0, mask }: BertOptions = {},
): Value {
  const { hidden, intermediate, normEpsilon } = config;
  const names = NAMES[config.architecture];
  let x = states;
  for (let index = from; index < to; index++) {
    const layer = prefix + names.layer(index);
    const parts = ['query', 'key', 'value'].map((part) => dense(`${layer}.${names.heads}.${part}`, x, hidden));
    const attended = dense(`${layer}.${names.merge}`, attention(parts, config.heads, mask), hidden);
    x = layerNorm(`${layer}.${names.firstNorm}`, add(x, dropout(attended, rate)), normEpsilon);

    const wide = ACTIVATIONS[config.activation](dense(`${layer}.${names.widen}`, x, intermediate));
    const narrow = dense(`${layer}.${names.narrow}`, wide, hidden);
    x = layerNorm(`${layer}.${names.secondNorm}`, add(x, dropout(narrow, rate)), normEpsilon);
  }
  return x;
}
