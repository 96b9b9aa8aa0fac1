// Dense layers in 8-bit integers. They have no gradient.
import { multiply } from './arithmetic.ts';
import { Graph, type Value } from './graph.ts';
import { Program } from './program.ts';
import type { InputRange, QuantisationPlan } from './quantisation-plan.ts';

/** The exponent on the ratio of an input's maximum to the median maximum. The result is moved into the weights. */
const SMOOTHING = 0.45;

/** `rows` are [any number, width]. */
export function measureInputRange(rows: Float32Array, width: number): InputRange {
  const [mean, largest] = [new Float32Array(width), new Float32Array(width)];
  for (let index = 0; index < rows.length; index++) {
    mean[index % width] += (rows[index] * width) / rows.length;
    largest[index % width] = Math.max(largest[index % width], Math.abs(rows[index]));
  }
  return { mean, largest };
}

/**
 * Returns the factor that divides each input and multiplies its weights, so that outliers do not dominate the 256
 * levels.
 */
function computeSmoothingFactors({ largest }: InputRange): Float32Array {
  const median = largest.toSorted()[largest.length >> 1] || 1;
  return largest.map((value) => Math.max(1, value / median) ** SMOOTHING);
}

/**
 * `weight` is [outputs, inputs], and each output has its own scale. The inputs share one scale, so a text's result
 * depends on the rest of its batch. The bias is corrected for the rounding error of the weights at the mean input.
 */
export function int8Dense(
  name: string,
  x: Value,
  weight: Float32Array,
  bias: Float32Array,
  plan: QuantisationPlan,
): Value {
  const { graph } = x;
  const { mean, levels } = plan;
  const [inputs, outputs] = [mean.length, bias.length];
  const factors = computeSmoothingFactors(plan);
  const integers = new Int8Array(weight.length);
  const [scales, corrected] = [new Float32Array(outputs), bias.slice()];
  for (let output = 0; output < outputs; output++) {
    const row = weight.subarray(output * inputs, (output + 1) * inputs);
    let largest = 1e-12;
    for (let input = 0; input < inputs; input++) largest = Math.max(largest, Math.abs(row[input] * factors[input]));
    const scale = (scales[output] = largest / levels);
    for (let input = 0; input < inputs; input++) {
      const rounded = (integers[input * outputs + output] = Math.round((row[input] * factors[input]) / scale));
      corrected[output] += mean[input] * (row[input] - (rounded * scale) / factors[input]);
    }
  }
  const createConstant = (key: string, data: Float32Array): Value =>
    graph.constant(key, 'float32', [data.length], data);
  const operands = [
    multiply(
      x,
      createConstant(
        // Layers that read the same input share this product.
        `${x.name} smoothing`,
        factors.map((factor) => 1 / factor),
      ),
    ),
    graph.constant(`${name} integers`, 'int8', [inputs, outputs], integers),
    createConstant(`${name} scales`, scales),
    graph.constant('int8 zero', 'int8', [], Int8Array.of(0)),
    createConstant(`${name} bias`, corrected),
  ];
  return graph.node('com.microsoft/DynamicQuantizeMatMul', operands, x.shape.with(-1, outputs));
}

/**
 * Returns the largest usable weight magnitude. A CPU without VNNI sums two products in 16 bits, which full-range
 * weights overflow. A layer of ones detects that.
 */
export async function detectMaxWeightLevel(): Promise<number> {
  const [full, half, width] = [127, 63, 64];
  const [row, square] = [width, width * width].map((length) => new Float32Array(length).fill(1));
  const x = new Graph().input('x', 'float32', [width, width]);
  const sums = int8Dense('ones', x, square, new Float32Array(width), { mean: row, largest: row, levels: full });
  const program = await Program.compile({ sums }, { device: 'cpu' });
  const results = await program.run({ x: { data: square, shape: [width, width] } }).finally(() => program.release());
  return (results.sums.data as Float32Array).every((sum) => Math.abs(sum - width) < 1) ? full : half;
}
