// The disease-category model's layers.
import { max, relu } from '../../../ml/tensor/arithmetic.ts';
import type { Graph, Value } from '../../../ml/tensor/graph.ts';
import { dense, dropout, embedding, uniform, getWidth } from '../../../ml/tensor/layers.ts';
import { biLstm } from '../../../ml/tensor/lstm.ts';
import type { Dim } from '../../../ml/tensor/onnx.ts';
import { concat, gather, reshape } from '../../../ml/tensor/shapes.ts';
import { categories } from './categories.ts';

/** For each input sequence: the maximum token count, the embedding width, and the LSTM units per direction. */
export const sides = {
  diagnosis: { tokens: 20, width: 24, units: 24 },
  symptoms: { tokens: 50, width: 8, units: 8 },
};
export type Side = keyof typeof sides;
export const sideNames = Object.keys(sides) as Side[];

const DROPOUT = 0.25;

/**
 * The row count of a trainable embedding table, or an encoder's embedding for each row, which a dense layer projects.
 */
export type WordEmbeddings = number | Float32Array[];

/** Returns [batch, 2 × units], from the graph inputs `side` ([tokens, batch] word ids) and "`side` lengths". */
export function readSide(graph: Graph, side: Side, words: WordEmbeddings, batch: Dim): Value {
  const { width, units } = sides[side];
  const ids = graph.input(side, 'int32', [`${side} tokens`, batch]);
  const lengths = graph.input(`${side} lengths`, 'int32', [batch]);
  const embedded =
    typeof words === 'number'
      ? embedding(`${side}.embedding`, ids, words, width, uniform(0.2))
      : dense(`${side}.narrowing`, gather(createEmbeddingTable(graph, side, words), ids), width);
  const states = biLstm(`${side}.second`, biLstm(`${side}.first`, embedded, lengths, units), lengths, units);
  return reshape(max(relu(states), 0), [batch, getWidth(states)]);
}

function createEmbeddingTable(graph: Graph, side: Side, vectors: Float32Array[]): Value {
  const size = vectors[0].length;
  const table = new Float32Array(vectors.length * size);
  vectors.forEach((vector, row) => table.set(vector, row * size));
  return graph.constant(`${side} vectors`, 'float32', [vectors.length, size], table);
}

/** [batch, categories], from both sides and the input "symptom weights". */
export function computeLogits(diagnosis: Value, symptoms: Value): Value {
  const weights = diagnosis.graph.input('symptom weights', 'float32', [diagnosis.shape[0], categories.length]);
  const joined = dropout(concat([diagnosis, symptoms], 1), DROPOUT);
  return dense('output', concat([joined, weights], 1), categories.length);
}
