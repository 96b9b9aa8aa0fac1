import { add, exp, multiply, subtract, tanh } from './arithmetic.ts';
import { attachBackward, type Value } from './graph.ts';

const CUBIC = 0.044715;
const TANH_SCALE = Math.sqrt(2 / Math.PI);

/** Computes x·Φ(x), where Φ is the standard normal CDF. */
export function gelu(x: Value): Value {
  const buildDerivative = (): Value => {
    const scaled = multiply(x, Math.SQRT1_2);
    const density = exp(subtract(Math.log(2 / Math.sqrt(Math.PI)), multiply(scaled, scaled)));
    return multiply(add(add(x.graph.node('Erf', [scaled], x.shape), multiply(scaled, density)), 1), 0.5);
  };
  return attachBackward(x.graph.node('Gelu', [x], x.shape), [x, (dy) => multiply(dy, buildDerivative())]);
}

/** The tanh approximation of GELU, which ALBERT was trained with. */
export function geluTanh(x: Value): Value {
  const buildDerivative = (): Value => {
    const square = multiply(x, x);
    const buildPolynomial = (cubic: number): Value =>
      multiply(x, add(multiply(square, cubic * TANH_SCALE), TANH_SCALE));
    const tanhInner = tanh(buildPolynomial(CUBIC));
    return multiply(
      add(add(tanhInner, multiply(buildPolynomial(3 * CUBIC), subtract(1, multiply(tanhInner, tanhInner)))), 1),
      0.5,
    );
  };
  return attachBackward(x.graph.node('Gelu', [x], x.shape, { approximate: 'tanh' }), [
    x,
    (dy) => multiply(dy, buildDerivative()),
  ]);
}
