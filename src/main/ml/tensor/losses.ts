// Each takes logits and 0/1 targets of [batch, labels], and gives the loss per element.
import { exp, logSoftmax, multiply, softmax, softplus, subtract } from './arithmetic.ts';
import type { Value } from './graph.ts';

/** For mutually exclusive labels. */
export function crossEntropy(logits: Value, targets: Value): Value {
  return multiply(multiply(logSoftmax(logits), -1), targets);
}

/** Cross-entropy weighted by (1 - p)², where p is the probability of the true label. */
export function focalLoss(logits: Value, targets: Value): Value {
  const complement = subtract(1, softmax(logits));
  return multiply(crossEntropy(logits, targets), multiply(complement, complement));
}

/**
 * For independent labels. With `focus` above 0 it is the focal loss, which weights an element by (1 - p) ** focus,
 * where p is the probability of the target. If `focus` is a graph input, one graph serves both losses.
 */
export function binaryCrossEntropy(logits: Value, targets: Value, focus: Value | number = 0): Value {
  const errorLogits = multiply(logits, subtract(1, multiply(targets, 2)));
  if (focus === 0) return softplus(errorLogits);
  const negativeLogError = softplus(multiply(errorLogits, -1));
  return multiply(softplus(errorLogits), exp(multiply(multiply(negativeLogError, focus), -1)));
}
