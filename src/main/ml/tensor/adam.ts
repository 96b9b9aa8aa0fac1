import { add, divide, multiply, sqrt, subtract, tanh } from './arithmetic.ts';
import type { Graph, Value } from './graph.ts';
import type { Feeds } from './feeds.ts';

const BETA1 = 0.9;
const BETA2 = 0.999;
const EPSILON = 1e-8;
const SCALARS = ['stepSize', 'rowStepSize', 'epsilon', 'shrink', 'rate'] as const;

type Scalars = Record<(typeof SCALARS)[number], Value>;

export type AdamState<Tensor> = Record<'weights' | 'mean' | 'variance', Tensor>;

/** Declares the inputs that `createAdamFeeds` fills at each step. A graph has one set for each `rateMultiplier`. */
export function declareAdamInputs(graph: Graph, rateMultiplier = 1): Scalars {
  const inputs = SCALARS.map((name) => [name, graph.input(`adam ${name} ${rateMultiplier}`, 'float32', [])]);
  return Object.fromEntries(inputs) as Scalars;
}

/** `step` counts from 1. Both bias corrections are folded into the scalars. A `weightDecay` above 0 gives AdamW. */
export function createAdamFeeds(step: number, baseRate: number, weightDecay = 0, rateMultiplier = 1): Feeds {
  const rate = baseRate * rateMultiplier;
  const correction = Math.sqrt(1 - BETA2 ** step);
  const size = rate * correction;
  const values = [size / (1 - BETA1 ** step), size, EPSILON * correction, 1 - rate * weightDecay, rate];
  return Object.fromEntries(
    SCALARS.map((name, index) => [
      `adam ${name} ${rateMultiplier}`,
      { data: Float32Array.of(values[index]), shape: [] },
    ]),
  );
}

function buildNextVariance(variance: Value, gradient: Value): Value {
  return add(multiply(variance, BETA2), multiply(multiply(gradient, gradient), 1 - BETA2));
}

export function buildAdamUpdate(
  state: AdamState<Value>,
  gradient: Value,
  { stepSize, epsilon, shrink }: Scalars,
  decays: boolean,
): AdamState<Value> {
  const mean = add(multiply(state.mean, BETA1), multiply(gradient, 1 - BETA1));
  const variance = buildNextVariance(state.variance, gradient);
  const change = divide(multiply(mean, stepSize), add(sqrt(variance), epsilon));
  return { weights: subtract(decays ? multiply(state.weights, shrink) : state.weights, change), mean, variance };
}

/**
 * Updates the table rows that a batch uses. There is no momentum: it would defer part of a gradient to later steps,
 * which may never read a rare word's row. With `descent`, the update is SGD at `descent` times the learning rate, and
 * `state.variance` is not read.
 */
export function updateTableRows(
  state: Omit<AdamState<Value>, 'mean'>,
  gradient: Value,
  { rowStepSize, epsilon, rate }: Scalars,
  descent?: number,
): Partial<AdamState<Value>> {
  // The tanh limits a step to ±1, and is nearly the identity for ordinary steps.
  if (descent) return { weights: subtract(state.weights, tanh(multiply(gradient, multiply(rate, descent)))) };
  const variance = buildNextVariance(state.variance, gradient);
  const change = divide(multiply(gradient, rowStepSize), add(sqrt(variance), epsilon));
  return { weights: subtract(state.weights, change), variance };
}
