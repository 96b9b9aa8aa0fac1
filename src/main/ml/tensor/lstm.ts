// The forward pass is ONNX's LSTM operator. It has no gradient, so the backward pass is built from other operators.
import { add, greater, matmul, multiply, sigmoid, subtract, tanh, toFloat } from './arithmetic.ts';
import { attachBackward, Graph, type Initialiser, type Value } from './graph.ts';
import { uniform, getWidth } from './layers.ts';
import { concat, expandLike, flatten, reshape, cumulativeSum, slice, sum } from './shapes.ts';

const END = 2 ** 31 - 1;

/**
 * Runs `step` along the first axis of the sequences, with no gradient. It is given the states and then one element of
 * each sequence, and returns the next states and then its output. The outputs come back in the sequences' order.
 */
function scan(states: Value[], sequences: Value[], backwards: boolean, step: (...values: Value[]) => Value[]): Value {
  const inner = new Graph();
  const shapes = [...states.map(({ shape }) => shape), ...sequences.map(({ shape }) => shape.slice(1))];
  const results = step(...shapes.map((shape, index) => inner.input(`input ${index}`, 'float32', shape)));
  const body = inner.toModel(Object.fromEntries(results.map((result, index) => [`output ${index}`, result])));
  // A body may not reuse a name of the graph around it.
  const toBodyName = (name: string): string => name.replace(/^#/, 'step #');
  const nodes = body.nodes.map((node) => ({
    ...node,
    inputs: node.inputs.map(toBodyName),
    outputs: node.outputs.map(toBodyName),
  }));
  const outputs = [...shapes.slice(0, states.length), [sequences[0].shape[0], ...results.at(-1)!.shape]];
  return states[0].graph
    .nodes(
      'Scan',
      [...states, ...sequences],
      outputs.map((shape) => ({ type: 'float32', shape })),
      {
        body: { ...body, nodes },
        num_scan_inputs: sequences.length,
        scan_input_directions: sequences.map(() => Number(backwards)),
        scan_output_directions: [Number(backwards)],
      },
    )
    .at(-1)!;
}

/** Shifts `x` by one time step. The first step receives zeros. */
function shiftOneStep(x: Value, reverse: boolean): Value {
  const { graph } = x;
  const padded = graph.node('Pad', [x, graph.integers([1, 0, 0, 1, 0, 0])], x.shape.with(0, `${x.shape[0]}+2`));
  return graph.node(
    'Slice',
    [padded, ...(reverse ? [2, END] : [0, -2]).map((bound) => graph.integers([bound]))],
    x.shape,
  );
}

/** The gradient of the gates' inputs, [tokens, batch, 4 × units], in ONNX's order: input, output, forget, candidate. */
function buildGateGradient(dy: Value, gates: Value, recurrent: Value, lengths: Value, reverse: boolean): Value {
  const { graph } = dy;
  const units = getWidth(dy);
  const indices = cumulativeSum(expandLike(graph.scalar(1), slice(dy, 2, 0, 1)), 0);
  const mask = greater(subtract(reshape(toFloat(lengths), [dy.shape[1], 1]), indices), -0.5);
  const sliceGate = (index: number): Value => slice(gates, 2, index * units, (index + 1) * units);
  const [input, output, forget] = [0, 1, 2].map((index) => multiply(sigmoid(sliceGate(index)), mask));
  const candidate = tanh(sliceGate(3));
  const zero = graph.node('Expand', [graph.scalar(0), graph.shapeTensor(dy.shape.slice(1))], dy.shape.slice(1));

  const cells = scan([zero], [forget, multiply(input, candidate)], reverse, (cell, forgetGate, added) => {
    const next = add(multiply(cell, forgetGate), added);
    return [next, next];
  });
  const tanhCells = tanh(cells);
  const backwardSigmoid = (gate: Value, factor: Value): Value => multiply(multiply(gate, subtract(1, gate)), factor);
  const backwardTanh = (value: Value, factor: Value): Value => multiply(subtract(1, multiply(value, value)), factor);
  const derivatives = concat(
    [
      backwardSigmoid(input, candidate),
      backwardSigmoid(output, tanhCells),
      backwardSigmoid(forget, shiftOneStep(cells, reverse)),
      backwardTanh(candidate, input),
    ],
    2,
  );
  const sequences = [dy, backwardTanh(tanhCells, output), forget, derivatives];
  return scan(
    [zero, zero, recurrent],
    sequences,
    !reverse,
    (nextHiddenGradient, nextCellGradient, weights, outputGradient, toCell, forgetGate, derivative) => {
      const hidden = add(outputGradient, nextHiddenGradient);
      const cell = add(nextCellGradient, multiply(hidden, toCell));
      const gradient = multiply(concat([cell, hidden, cell, cell], 1), derivative);
      return [matmul(gradient, weights), multiply(cell, forgetGate), weights, gradient];
    },
  );
}

/** Initialises the forget gate's bias to 1, and the other gates' to 0. */
const initialiseGateBias: Initialiser = (count) => new Float32Array(count).fill(1, count / 2, (3 * count) / 4);

function lstm(name: string, x: Value, lengths: Value, units: number, reverse: boolean): Value {
  const { graph } = x;
  const [tokens, batch] = x.shape;
  const weight = graph.parameter(`${name}.weight`, [4 * units, getWidth(x)], uniform((3 / getWidth(x)) ** 0.5));
  const recurrent = graph.parameter(`${name}.recurrent`, [4 * units, units], uniform(units ** -0.5));
  const bias = graph.parameter(`${name}.bias`, [4 * units], initialiseGateBias);
  // ONNX takes a second bias, which adds nothing.
  const biases = concat(
    [bias, graph.constant(`zeros ${units}`, 'float32', bias.shape as number[], new Float32Array(4 * units))],
    0,
  );
  const stacked = [weight, recurrent, biases].map((value) => reshape(value, [1, ...value.shape]));
  const attributes = { hidden_size: units, direction: reverse ? 'reverse' : 'forward' };
  const states = graph.node('LSTM', [x, ...stacked, lengths], [tokens, 1, batch, units], attributes);
  const y = graph.node('Squeeze', [states, graph.integers([1])], [tokens, batch, units]);

  const previousStates = shiftOneStep(y, reverse);
  const gates = add(
    add(matmul(x, weight, { transposeB: true }), matmul(previousStates, recurrent, { transposeB: true })),
    bias,
  );
  let cachedGradient: Value | undefined;
  const getGateGradient = (dy: Value): Value =>
    (cachedGradient ??= buildGateGradient(dy, gates, recurrent, lengths, reverse));
  const createWeightBackward = (input: Value) => (dy: Value) =>
    matmul(flatten(getGateGradient(dy)), flatten(input), { transposeA: true });
  return attachBackward(
    y,
    [x, (dy) => matmul(getGateGradient(dy), weight)],
    [weight, createWeightBackward(x)],
    [recurrent, createWeightBackward(previousStates)],
    [bias, (dy) => reshape(sum(getGateGradient(dy), [0, 1]), bias.shape)],
  );
}

/** From [tokens, batch, channels] to [tokens, batch, 2 × units]. Past its length, given as int32, a sequence's result is 0. */
export function biLstm(name: string, x: Value, lengths: Value, units: number): Value {
  return concat(
    [lstm(`${name}.forward`, x, lengths, units, false), lstm(`${name}.reverse`, x, lengths, units, true)],
    2,
  );
}
