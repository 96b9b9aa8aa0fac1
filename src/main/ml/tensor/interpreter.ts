// Runs a very small graph in the calling thread, on one example, without ONNX Runtime. It supports only a few
// operators.
import { countElements, type Value } from './graph.ts';
import type { Node } from './onnx.ts';

export interface HostTensor {
  data: ArrayLike<number>;
  shape: number[];
}

type Kernel = (inputs: HostTensor[], attributes: Node['attributes']) => HostTensor;

const logistic = (x: number): number => 1 / (1 + Math.exp(-x));
const width = ({ shape }: HostTensor): number => shape.at(-1)!;

function createTensor(shape: number[], getValue: (index: number) => number): HostTensor {
  const data = new Float32Array(countElements(shape));
  for (let index = 0; index < data.length; index++) data[index] = getValue(index);
  return { data, shape };
}

function dot(a: ArrayLike<number>, fromA: number, b: ArrayLike<number>, fromB: number, count: number): number {
  let total = 0;
  for (let index = 0; index < count; index++) total += a[fromA + index] * b[fromB + index];
  return total;
}

const lstm: Kernel = ([x, weight, recurrent, bias], { direction }) => {
  const [tokens, channels, units] = [x.shape[0], width(x), width(recurrent)];
  const data = new Float32Array(tokens * units);
  const [cells, gates] = [new Float32Array(units), new Float32Array(4 * units)];
  const stride = direction === 'reverse' ? -1 : 1;
  for (let step = 0, token = stride > 0 ? 0 : tokens - 1; step < tokens; step++, token += stride) {
    for (let gate = 0; gate < gates.length; gate++) {
      const carried = step ? dot(recurrent.data, gate * units, data, (token - stride) * units, units) : 0;
      gates[gate] =
        dot(weight.data, gate * channels, x.data, token * channels, channels) +
        carried +
        bias.data[gate] +
        bias.data[gates.length + gate];
    }
    for (let unit = 0; unit < units; unit++) {
      cells[unit] =
        logistic(gates[2 * units + unit]) * cells[unit] + logistic(gates[unit]) * Math.tanh(gates[3 * units + unit]);
      data[token * units + unit] = logistic(gates[units + unit]) * Math.tanh(cells[unit]);
    }
  }
  return { data, shape: [tokens, 1, 1, units] };
};

/** Concat joins along the last axis, ReduceMax takes the first, and Add repeats its second operand. */
const kernels: Record<string, Kernel> = {
  LSTM: lstm,
  Identity: ([x]) => x,
  Reshape: ([x, shape]) => ({ data: x.data, shape: Array.from(shape.data) }),
  Squeeze: ([x, axes]) => ({ data: x.data, shape: x.shape.toSpliced(axes.data[0], 1) }),
  Relu: ([x]) => createTensor(x.shape, (index) => Math.max(0, x.data[index])),
  Add: ([a, b]) => createTensor(a.shape, (index) => a.data[index] + b.data[index % b.data.length]),
  Gather: ([table, ids]) =>
    createTensor(
      [...ids.shape, width(table)],
      (index) => table.data[ids.data[Math.floor(index / width(table))] * width(table) + (index % width(table))],
    ),
  Transpose: ([
    {
      data,
      shape: [rows, columns],
    },
  ]) => createTensor([columns, rows], (index) => data[(index % rows) * columns + Math.floor(index / rows)]),
  MatMul: ([row, matrix]) =>
    createTensor([1, width(matrix)], (column) => {
      let total = 0;
      for (let index = 0; index < row.data.length; index++)
        total += row.data[index] * matrix.data[index * width(matrix) + column];
      return total;
    }),
  ReduceMax: ([x]) =>
    createTensor(x.shape.with(0, 1), (first) => {
      let max = -Infinity;
      for (let index = first; index < x.data.length; index += x.data.length / x.shape[0])
        max = Math.max(max, x.data[index]);
      return max;
    }),
  Softmax: ([x]) => {
    const max = Math.max(...Array.from(x.data));
    const powers = Array.from(x.data, (value) => Math.exp(value - max));
    const total = powers.reduce((sum, power) => sum + power);
    return createTensor(x.shape, (index) => powers[index] / total);
  },
  Concat: (parts) => {
    const joined = parts.reduce((total, part) => total + width(part), 0);
    const data = new Float32Array((parts[0].data.length / width(parts[0])) * joined);
    let offset = 0;
    for (const part of parts) {
      const partWidth = width(part);
      for (let index = 0; index < part.data.length; index++)
        data[Math.floor(index / partWidth) * joined + offset + (index % partWidth)] = part.data[index];
      offset += partWidth;
    }
    return { data, shape: parts[0].shape.with(-1, joined) };
  },
};

/**
 * Returns a function that computes `output` from the graph's inputs. Nodes that depend only on constants are folded.
 */
export function createInterpreter(output: Value): (feeds: Record<string, HostTensor>) => HostTensor {
  const { nodes, constants } = output.graph.toModel({ output });
  const values = new Map<string, HostTensor>(
    constants.map(({ name, data, shape }) => [
      name,
      { data: data instanceof BigInt64Array ? Array.from(data, Number) : data, shape: shape as number[] },
    ]),
  );
  const runNode = ({ operator, inputs, outputs, attributes }: Node): unknown =>
    values.set(
      outputs[0],
      kernels[operator](
        inputs.map((name) => values.get(name)!),
        attributes,
      ),
    );
  const unsupported = nodes.find(({ operator }) => !Object.hasOwn(kernels, operator));
  if (unsupported) throw new Error(`${unsupported.operator} runs only on ONNX Runtime.`);
  const varying = nodes.filter((node) => !(node.inputs.every((name) => values.has(name)) && runNode(node)));
  return (feeds) => {
    for (const [name, feed] of Object.entries(feeds)) values.set(name, feed);
    varying.forEach(runNode);
    return values.get('output')!;
  };
}
