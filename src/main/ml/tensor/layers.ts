import { add, matmul, multiply, subtract } from './arithmetic.ts';
import { attachBackward, type Initialiser, type Value } from './graph.ts';
import { int8Dense } from './int8.ts';
import { gather, reduce, sumTo, sumWindows } from './shapes.ts';

export const zeros: Initialiser = (count) => new Float32Array(count);
export const ones: Initialiser = (count) => new Float32Array(count).fill(1);

export function uniform(limit: number): Initialiser {
  return (count, random) => new Float32Array(count).map(() => (2 * random() - 1) * limit);
}

export function getWidth(x: Value): number {
  return Number(x.shape.at(-1));
}

/** `ids` must be an int32 input of the graph. */
export function embedding(
  name: string,
  ids: Value,
  rows: number,
  width: number,
  initialise: Initialiser,
  descent?: number,
): Value {
  return gather(ids.graph.parameter(name, [rows, width], initialise, ids.name, descent), ids);
}

/** Weights are [outputs, inputs], as checkpoints have them. */
export function dense(name: string, x: Value, width: number): Value {
  const { graph } = x;
  const weight = graph.parameter(`${name}.weight`, [width, getWidth(x)], uniform(getWidth(x) ** -0.5));
  const bias = graph.parameter(`${name}.bias`, [width], zeros);
  const plan = graph.int8[graph.denseInputs.push(x) - 1];
  if (plan)
    return int8Dense(`int8 ${graph.denseInputs.length}`, x, graph.fixed[weight.name], graph.fixed[bias.name], plan);
  return add(matmul(x, weight, { transposeB: true }), bias);
}

/** Along the last axis. */
export function layerNorm(name: string, x: Value, epsilon: number): Value {
  const { graph } = x;
  const width = getWidth(x);
  const scale = graph.parameter(`${name}.weight`, [width], ones);
  const shift = graph.parameter(`${name}.bias`, [width], zeros);
  const attributes = { epsilon: { float: epsilon } };
  // Only the backward pass uses this second norm.
  const perRow = { type: x.type, shape: x.shape.with(-1, 1) };
  const unit = graph.constant(`ones ${width}`, 'float32', [width], new Float32Array(width).fill(1));
  const outputs = [{ type: x.type, shape: x.shape }, perRow, perRow];
  const [normalised, , inverseDeviation] = graph.nodes('LayerNormalization', [x, unit], outputs, attributes);
  const mean = (values: Value): Value => reduce('ReduceMean', values, [-1]);
  const getInputGradient = (dy: Value): Value => {
    const scaledGradient = multiply(dy, scale);
    const projection = multiply(normalised, mean(multiply(scaledGradient, normalised)));
    return multiply(subtract(subtract(scaledGradient, mean(scaledGradient)), projection), inverseDeviation);
  };
  return attachBackward(
    graph.node('LayerNormalization', [x, scale, shift], x.shape, attributes),
    [x, getInputGradient],
    [scale, (dy) => sumTo(multiply(dy, normalised), [width])],
    [shift, (dy) => sumTo(dy, [width])],
  );
}

/**
 * A length-preserving convolution over [batch, tokens, channels]. Weights are [span × filters, channels]. Multiplying
 * first and then summing windows moves less memory than im2col.
 */
export function convolution(name: string, x: Value, span: number, filters: number): Value {
  const limit = (3 / (span * getWidth(x))) ** 0.5;
  const weight = x.graph.parameter(`${name}.weight`, [span * filters, getWidth(x)], uniform(limit));
  const contributions = matmul(x, weight, { transposeB: true });
  return add(
    span > 1 ? sumWindows(contributions, span) : contributions,
    x.graph.parameter(`${name}.bias`, [filters], zeros),
  );
}

/** The mask depends only on the run's seed and the shape of `x`, and not on the device. */
export function dropout(x: Value, rate: number): Value {
  return x.graph.training && rate ? multiply(x, x.graph.dropoutMask(x.shape, rate)) : x;
}
