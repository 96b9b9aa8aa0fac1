import { expect, test } from 'vitest';
import { gelu, geluTanh } from '../../../src/main/ml/tensor/activations.ts';
import * as arithmetic from '../../../src/main/ml/tensor/arithmetic.ts';
import { attention } from '../../../src/main/ml/tensor/attention.ts';
import { buildGradients } from '../../../src/main/ml/tensor/gradients.ts';
import { Graph, countElements } from '../../../src/main/ml/tensor/graph.ts';
import { convolution, dropout, layerNorm } from '../../../src/main/ml/tensor/layers.ts';
import { binaryCrossEntropy, crossEntropy, focalLoss } from '../../../src/main/ml/tensor/losses.ts';
import { biLstm } from '../../../src/main/ml/tensor/lstm.ts';
import { embedText, pooledConvolution } from '../../../src/main/ml/tensor/pooled-convolution.ts';
import { Program } from '../../../src/main/ml/tensor/program.ts';
import * as shapes from '../../../src/main/ml/tensor/shapes.ts';
import { createSeededRandom, shuffleInPlace } from '../../../src/shared/random.ts';

const { add, subtract, multiply, divide, exp, sqrt, matmul, max } = arithmetic;
const sizes = { batch: 2, tokens: 4 };
const x3 = ['batch', 'tokens', 3];
const targets = (x) => x.graph.constant('targets', 'float32', [2, 3], Float32Array.of(0, 1, 0, 1, 0, 0));
const transposes = [false, true].flatMap((transposeA) =>
  [false, true].map((transposeB) => ({ transposeA, transposeB })),
);

/** A name, a function, and the shapes of its inputs. */
const cases = [
  ['add', add, x3, [3]],
  ['subtract', subtract, ['batch', 1, 3], x3],
  ['multiply', multiply, ['batch', 'tokens', 1], ['batch', 1, 3]],
  ['divide', (a, b) => divide(a, exp(b)), x3, [1, 3]],
  ['sqrt', (x) => sqrt(exp(x)), x3],
  ...['exp', 'tanh', 'sigmoid', 'softplus', 'relu', 'softmax', 'logSoftmax'].map((name) => [
    name,
    arithmetic[name],
    x3,
  ]),
  ['gelu', (x) => gelu(multiply(x, 2)), x3],
  ['gelu by tanh', (x) => geluTanh(multiply(x, 2)), x3],
  ['layer norm', (x) => layerNorm('norm', x, 0.1), x3],
  ['attention', (...parts) => attention(parts, 2), ...Array(3).fill(['batch', 'tokens', 4])],
  ['max', (x) => max(x, 1), x3],
  ['matmul with weights', matmul, x3, [3, 5]],
  ['matmul of one matrix with many', (a, b) => matmul(a, b, { transposeB: true }), [5, 3], x3],
  ...transposes.map((options) => [
    `matmul ${JSON.stringify(options)}`,
    (a, b) => matmul(a, b, options),
    options.transposeA ? ['batch', 3, 'tokens'] : x3,
    options.transposeB ? ['batch', 5, 3] : ['batch', 3, 5],
  ]),
  ['sum', (x) => shapes.sum(x, [1]), x3],
  ['flatten', shapes.flatten, x3],
  ['transpose', (x) => shapes.transpose(x, [2, 0, 1]), x3],
  ['concat', (a, b) => shapes.concat([a, b], -1), x3, ['batch', 'tokens', 2]],
  ['slice', (x) => shapes.slice(x, -1, 1, 2), x3],
  ['sumWindows', (x) => shapes.sumWindows(x, 3), ['batch', 'tokens', 6]],
  ['gather', (x) => shapes.gather(x, x.graph.constant('ids', 'int32', [2, 2], Int32Array.of(3, 0, 3, 1))), [4, 3]],
  ['convolution', (x) => convolution('layer', x, 4, 2), x3],
  [
    'pooled convolution',
    (table, weight) => {
      const ids = table.graph.constant('ids', 'int32', [2, 3], Int32Array.of(3, 0, 3, 1, 2, 0));
      const mask = table.graph.constant('mask', 'float32', [2, 3, 1], Float32Array.of(1, 1, 1, 1, 1, 0));
      return pooledConvolution(embedText(table, ids, mask), weight, 2).peaks;
    },
    [4, 3],
    [6, 3],
  ],
  ['expandLike', (a, b) => multiply(shapes.expandLike(a, b), b), ['batch', 1, 3], x3],
  ['dropout', (x) => dropout(x, 0.5), x3],
  ['cross-entropy', (x) => crossEntropy(x, targets(x)), [2, 3]],
  ['focal loss', (x) => focalLoss(x, targets(x)), [2, 3]],
  [
    'BiLSTM',
    (x) => biLstm('lstm', x, x.graph.constant('lengths', 'int32', [2], Int32Array.of(2, 4)), 2),
    ['tokens', 'batch', 3],
  ],
  ['binary cross-entropy', (x) => binaryCrossEntropy(x, targets(x)), [2, 3]],
  ['binary focal loss', (x) => binaryCrossEntropy(x, targets(x), 2), [2, 3]],
];

test.each(cases)('the gradient of %s matches finite differences', async (_, operator, ...inputShapes) => {
  const graph = new Graph({ training: true });
  const y = operator(...inputShapes.map((shape, index) => graph.input(`x${index}`, 'float32', shape)));
  const inputs = graph.inputs.filter(({ name, type }) => !name.startsWith('noise') && type === 'float32');
  // A nonlinearity after the operator gives each element of its result a distinct gradient.
  const loss = shapes.sum(arithmetic.tanh(add(y, 0.3)));
  const slopes = Object.fromEntries(buildGradients(loss, inputs).map((slope, index) => [`slope ${index}`, slope]));
  const program = await Program.compile({ loss, ...slopes }, { device: 'cpu' });

  const random = createSeededRandom(3);
  const feeds = Object.fromEntries(
    inputs.map(({ name, shape: dims }) => {
      const shape = dims.map((dim) => sizes[dim] ?? dim);
      // Evenly spread, so that no step crosses zero or overtakes a maximum.
      const data = new Float32Array(countElements(shape)).map((_, index, { length }) => (2 * index + 0.5) / length - 1);
      return [name, { data: shuffleInPlace(data, random), shape }];
    }),
  );
  const results = await program.run(feeds);
  const step = 0.005;
  for (const [which, { name }] of inputs.entries()) {
    const { data, shape } = feeds[name];
    expect(results[`slope ${which}`].dims).toEqual(shape);
    for (const [index, value] of data.entries()) {
      const computeLoss = async (moved) =>
        (await program.run({ ...feeds, [name]: { data: data.with(index, moved), shape } })).loss.data[0];
      const difference = ((await computeLoss(value + step)) - (await computeLoss(value - step))) / (2 * step);
      expect(results[`slope ${which}`].data[index]).toBeCloseTo(difference, 2);
    }
  }
});
