// Arithmetic operators. Binary operators broadcast as in NumPy.
import { attachBackward, type Value } from './graph.ts';
import { dataTypes, type Dim } from './onnx.ts';
import { normaliseAxis, flatten, reduce, reshape, sum, sumTo } from './shapes.ts';

type Operand = Value | number;

function broadcastShapes(a: Dim[], b: Dim[]): Dim[] {
  return Array.from({ length: Math.max(a.length, b.length) }, (_, axisFromEnd) => {
    const [dimA, dimB] = [a.at(-1 - axisFromEnd) ?? 1, b.at(-1 - axisFromEnd) ?? 1];
    if (dimA !== dimB && dimA !== 1 && dimB !== 1) throw new Error(`Shapes [${a}] and [${b}] do not broadcast.`);
    return dimA === 1 ? dimB : dimA;
  }).reverse();
}

type BackwardFunction = (dy: Value, a: Value, b: Value, y: Value) => Value;

function defineBinaryOperator(
  operator: string,
  toLeft: BackwardFunction,
  toRight: BackwardFunction,
): (a: Operand, b: Operand) => Value {
  return (left, right) => {
    const { graph } = (typeof left === 'number' ? right : left) as Value;
    const [a, b] = [left, right].map((operand) => (typeof operand === 'number' ? graph.scalar(operand) : operand));
    const y = graph.node(operator, [a, b], broadcastShapes(a.shape, b.shape));
    return attachBackward(
      y,
      [a, (dy) => sumTo(toLeft(dy, a, b, y), a.shape)],
      [b, (dy) => sumTo(toRight(dy, a, b, y), b.shape)],
    );
  };
}

const passGradient = (dy: Value): Value => dy;

export const add = defineBinaryOperator('Add', passGradient, passGradient);
export const subtract = defineBinaryOperator('Sub', passGradient, (dy): Value => multiply(dy, -1));
export const multiply = defineBinaryOperator(
  'Mul',
  (dy, _a, b): Value => multiply(dy, b),
  (dy, a): Value => multiply(dy, a),
);
export const divide = defineBinaryOperator(
  'Div',
  (dy, _a, b): Value => divide(dy, b),
  (dy, _a, b, y): Value => divide(multiply(multiply(dy, y), -1), b),
);

/** Defines an elementwise operator. `derivative` receives the input `x` and the output `y`. */
export function defineUnaryOperator(operator: string, derivative: (x: Value, y: Value) => Value): (x: Value) => Value {
  return (x) => {
    const y = x.graph.node(operator, [x], x.shape);
    return attachBackward(y, [x, (dy) => multiply(dy, derivative(x, y))]);
  };
}

export const exp = defineUnaryOperator('Exp', (_x, y) => y);
export const sqrt = defineUnaryOperator('Sqrt', (_x, y) => divide(0.5, y));
export const tanh = defineUnaryOperator('Tanh', (_x, y) => subtract(1, multiply(y, y)));
export const sigmoid = defineUnaryOperator('Sigmoid', (_x, y) => multiply(y, subtract(1, y)));
export const softplus = defineUnaryOperator('Softplus', (x) => sigmoid(x));
export const relu = defineUnaryOperator('Relu', (x) => greater(x, 0));

export function toFloat(x: Value): Value {
  return x.graph.node('Cast', [x], x.shape, { to: dataTypes.float32 }, 'float32');
}

/** Returns 1 where `x` exceeds `limit`, and otherwise 0. It has no gradient. */
export function greater(x: Value, limit: number): Value {
  return toFloat(x.graph.node('Greater', [x, x.graph.scalar(limit)], x.shape, {}, 'bool'));
}

/** Along the last axis. */
export function softmax(x: Value): Value {
  const y = x.graph.node('Softmax', [x], x.shape);
  return attachBackward(y, [x, (dy) => multiply(y, subtract(dy, sum(multiply(dy, y), [-1])))]);
}

export function logSoftmax(x: Value): Value {
  const y = x.graph.node('LogSoftmax', [x], x.shape);
  return attachBackward(y, [x, (dy) => subtract(dy, multiply(exp(y), sum(dy, [-1])))]);
}

/** Keeps `axis`, with size 1. Among equal maxima, the first receives the gradient. */
export function max(x: Value, axis: number): Value {
  const normalisedAxis = normaliseAxis(x, axis);
  const y = reduce('ReduceMax', x, [normalisedAxis]);
  return attachBackward(y, [
    x,
    (dy) => {
      const indices = x.graph.node('ArgMax', [x], y.shape, { axis: normalisedAxis }, 'int64');
      return x.graph.node('ScatterElements', [multiply(x, 0), indices, dy], x.shape, { axis: normalisedAxis });
    },
  ]);
}

/** The matrix product over the last two axes, either of them transposed first. */
export function matmul(a: Value, b: Value, { transposeA = false, transposeB = false } = {}): Value {
  const columns = b.shape.at(transposeB ? -2 : -1)!;
  // One 2-D product replaces a batch of products, so the gradient of `b` needs no reduction.
  if (a.shape.length > 2 && b.shape.length === 2 && !transposeA) {
    return reshape(matmul(flatten(a), b, { transposeB }), a.shape.with(-1, columns));
  }
  const transposeIf = (x: Value, shouldTranspose: boolean): Value => {
    const last = x.shape.length - 1;
    const perm = [...x.shape.keys()].with(last - 1, last).with(last, last - 1);
    // ONNX Runtime folds this into the product.
    return shouldTranspose
      ? x.graph.node(
          'Transpose',
          [x],
          perm.map((axis) => x.shape[axis]),
          { perm },
        )
      : x;
  };
  const shape = [
    ...broadcastShapes(a.shape.slice(0, -2), b.shape.slice(0, -2)),
    a.shape.at(transposeA ? -1 : -2)!,
    columns,
  ];
  const getGradientA = (dy: Value): Value =>
    transposeA
      ? matmul(b, dy, { transposeA: transposeB, transposeB: true })
      : matmul(dy, b, { transposeB: !transposeB });
  const getGradientB = (dy: Value): Value =>
    transposeB
      ? matmul(dy, a, { transposeA: true, transposeB: transposeA })
      : matmul(a, dy, { transposeA: !transposeA });
  return attachBackward(
    a.graph.node('MatMul', [transposeIf(a, transposeA), transposeIf(b, transposeB)], shape),
    [a, (dy) => sumTo(getGradientA(dy), a.shape)],
    [b, (dy) => sumTo(getGradientB(dy), b.shape)],
  );
}
