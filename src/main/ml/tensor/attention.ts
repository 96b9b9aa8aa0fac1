import { add, matmul, multiply, softmax, subtract } from './arithmetic.ts';
import type { Value } from './graph.ts';
import { getWidth } from './layers.ts';
import { reshape, transpose } from './shapes.ts';

const MASK_PENALTY = 1e9;

/** Multi-head attention over [batch, tokens, width]. `mask` is [batch, tokens, 1], and is optional without padding. */
export function attention([query, key, value]: Value[], heads: number, mask?: Value): Value {
  const { graph, shape } = query;
  // The fused kernel never materialises the score matrix, but it has no gradient.
  if (!mask && !graph.training) {
    return graph.node('com.microsoft/MultiHeadAttention', [query, key, value], shape, { num_heads: heads });
  }
  const [batch, tokens] = shape;
  const headWidth = getWidth(query) / heads;
  const splitHeads = (x: Value): Value => transpose(reshape(x, [batch, tokens, heads, headWidth]), [0, 2, 1, 3]);
  const scores = matmul(splitHeads(multiply(query, headWidth ** -0.5)), splitHeads(key), { transposeB: true });
  const masked = mask ? add(scores, reshape(multiply(subtract(mask, 1), MASK_PENALTY), [batch, 1, 1, tokens])) : scores;
  return reshape(transpose(matmul(softmax(masked), splitHeads(value)), [0, 2, 1, 3]), shape);
}
