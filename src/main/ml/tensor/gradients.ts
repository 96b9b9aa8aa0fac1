import { add } from './arithmetic.ts';
import type { Value } from './graph.ts';
import { expandLike } from './shapes.ts';

/**
 * Returns `output` and its ancestors in topological order. It is iterative, since a long recurrence would overflow the
 * stack.
 */
function sortTopologically(output: Value): Value[] {
  const order: Value[] = [];
  const visited = new Set([output]);
  const path = [{ value: output, next: 0 }];
  while (path.length) {
    const step = path.at(-1)!;
    const [source] = step.value.sources[step.next++] ?? [];
    if (!source) order.push(path.pop()!.value);
    else if (!visited.has(source)) path.push({ value: source, next: 0 });
    if (source) visited.add(source);
  }
  return order;
}

/**
 * Adds the backward pass to the graph, and returns the gradient of `output` for each of `targets`. `seed` is the
 * gradient of `output` itself: by default all ones, as for a loss.
 */
export function buildGradients(output: Value, targets: Value[], seed?: Value): Value[] {
  const order = sortTopologically(output);
  const dependents = new Set(targets);
  for (const value of order) if (value.sources.some(([source]) => dependents.has(source))) dependents.add(value);

  const totals = new Map([[output, seed ?? expandLike(output.graph.scalar(1), output)]]);
  for (const value of order.reverse()) {
    for (const [source, backward] of value.sources) {
      if (!dependents.has(source)) continue;
      const [contribution, accumulated] = [backward(totals.get(value)!), totals.get(source)];
      totals.set(source, accumulated ? add(accumulated, contribution) : contribution);
    }
  }
  return targets.map((value) => {
    const total = totals.get(value);
    if (!total) throw new Error(`The output does not depend on ${value.name}.`);
    return total;
  });
}
