// Values are [batch, tokens, channels] unless a comment says otherwise. Padding stays zero from layer to layer.
import {
  add,
  divide,
  exp,
  greater,
  matmul,
  multiply,
  relu,
  sigmoid,
  softmax,
  subtract,
} from '../../tensor/arithmetic.ts';
import type { Value } from '../../tensor/graph.ts';
import { convolution, dense, dropout, embedding, uniform, getWidth, zeros } from '../../tensor/layers.ts';
import { concat, reshape, cumulativeSum, sum, transpose } from '../../tensor/shapes.ts';
import type { NetworkInputs, NetworkOutputs, NetworkShape } from '../network.ts';

export const EMBEDDING_WIDTH = 100;
const BLOCK_WIDTHS = [128, 64, 64, 64];
/** Each parallel convolution's span in tokens, and its fraction of the block's width. */
const BRANCHES = [
  { span: 1, fraction: 1 / 2 },
  { span: 3, fraction: 1 / 4 },
  { span: 5, fraction: 1 / 4 },
];
const SQUEEZE_RATIO = 4;
const MASK_PENALTY = 1e9;
/** Lowers the effective learning rate of attention, which otherwise saturates early on one or two words. */
const ATTENTION_SCALE = 0.05;
/** Raises the effective learning rate of the output layer, since an average over many tokens has a small magnitude. */
const OUTPUT_SCALE = 6;
const WORD_DESCENT = 3000;
/** An attention bias, with a learned weight, towards the first tokens, where a title or main finding usually is. */
const POSITION_BIAS = { tokens: 10, scale: 3 };

export interface Architecture {
  blocks: number;
  attention: 'multi-layer' | 'sum-pooling';
  dropout: number;
  tokenDropout: number;
}

interface Layout {
  mask: Value;
  /** [batch, 1, tokens]: multiplying by it averages the real tokens. */
  averaging: Value;
  /** [batch, 1, tokens]: added to the attention scores. It favours the first tokens, and masks the padding. */
  prior: Value;
}

interface Attention {
  /** [batch, labels, tokens] */
  weights: Value;
  /** [batch, labels, channels]: the document's representation for each label. */
  views: Value;
}

function buildLayout(mask: Value): Layout {
  const row = transpose(mask, [0, 2, 1]);
  const biasWeight = mask.graph.parameter('opening', [1], () => Float32Array.of(1));
  const positionBias = multiply(
    exp(divide(cumulativeSum(row, 2), -POSITION_BIAS.tokens)),
    multiply(biasWeight, POSITION_BIAS.scale),
  );
  const prior = add(positionBias, multiply(subtract(row, 1), MASK_PENALTY));
  return { mask, averaging: divide(row, add(sum(row, [2]), 1 / MASK_PENALTY)), prior };
}

/**
 * Squeeze-and-excitation Inception: parallel convolutions, whose channels are gated by their mean over the document.
 */
function buildBlock(name: string, x: Value, width: number, { mask, averaging }: Layout): Value {
  const branches = BRANCHES.map(({ span, fraction }) => convolution(`${name}.span${span}`, x, span, fraction * width));
  const features = multiply(relu(concat(branches, -1)), mask);
  const squeezed = relu(dense(`${name}.squeeze`, matmul(averaging, features), width / SQUEEZE_RATIO));
  return multiply(features, sigmoid(dense(`${name}.excite`, squeezed, width)));
}

/** softmax(U·Hᵀ)·H, where U is the label embedding projected to the width of H. */
function attend(name: string, labels: Value, h: Value, { prior }: Layout): Attention {
  const u = multiply(dense(name, labels, getWidth(h)), ATTENTION_SCALE);
  const weights = softmax(add(matmul(u, h, { transposeB: true }), prior));
  return { weights, views: matmul(weights, h) };
}

function multiLayerAttention(labels: Value, layers: Value[], layout: Layout): Attention {
  const attentions = layers.map((h, index) => attend(`attention${index}`, labels, h, layout));
  const [weights, views] = [attentions.map(({ weights }) => weights), attentions.map(({ views }) => views)];
  return { weights: divide(weights.reduce(add), layers.length), views: concat(views, -1) };
}

function sumPoolingAttention(labels: Value, layers: Value[], layout: Layout): Attention {
  const pooled = layers.map((h, index) => dense(`pooling${index}`, h, getWidth(layers[0]))).reduce(add);
  return attend('attention0', labels, multiply(pooled, layout.mask), layout);
}

export function buildEecan(
  { ids, mask: paddingMask }: NetworkInputs,
  shape: NetworkShape,
  architecture: Architecture,
): NetworkOutputs {
  const { graph } = ids;
  const mask = graph.training ? greater(dropout(paddingMask, architecture.tokenDropout), 0) : paddingMask;
  const layout = buildLayout(mask);
  const words = embedding('words', ids, shape.words, EMBEDDING_WIDTH, uniform(1), WORD_DESCENT);
  const labels = graph.parameter('labels', [shape.labels, EMBEDDING_WIDTH], uniform(1));

  const layers = [multiply(dropout(words, architecture.dropout), mask)];
  for (const [index, width] of BLOCK_WIDTHS.slice(0, architecture.blocks).entries()) {
    layers.push(buildBlock(`block${index}`, layers[index], width, layout));
  }

  const attention = architecture.attention === 'multi-layer' ? multiLayerAttention : sumPoolingAttention;
  const { weights, views } = attention(labels, architecture.blocks ? layers.slice(1) : layers, layout);

  const output = graph.parameter('output.weight', [shape.labels, getWidth(views)], uniform(getWidth(views) ** -0.5));
  const scores = reshape(sum(multiply(dropout(views, architecture.dropout), output), [-1]), ['batch', shape.labels]);
  const bias = graph.parameter('output.bias', [shape.labels], zeros);
  return { logits: add(multiply(scores, OUTPUT_SCALE), bias), tokenWeights: weights };
}
