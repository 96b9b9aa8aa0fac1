// Kim's convolutional network for text.
import { add, matmul, multiply, relu, subtract } from '../../tensor/arithmetic.ts';
import type { Value } from '../../tensor/graph.ts';
import { dense, dropout, uniform, getWidth, zeros } from '../../tensor/layers.ts';
import { embedText, pooledConvolution } from '../../tensor/pooled-convolution.ts';
import { concat, reshape, sum } from '../../tensor/shapes.ts';
import type { NetworkInputs, NetworkOutputs, NetworkShape } from '../network.ts';

const WIDTHS = [3, 4, 5];

export function buildTextCnn(
  { ids, mask }: NetworkInputs,
  { words, labels }: NetworkShape,
  { embedding, filters, dropout: rate }: { embedding: number; filters: number; dropout: number },
): NetworkOutputs {
  const { graph } = ids;
  const text = embedText(graph.parameter('embedding', [words, embedding], uniform(0.1), ids.name), ids, mask);

  const branches = WIDTHS.map((width) => {
    const weight = graph.parameter(
      `width ${width}.weight`,
      [width * filters, embedding],
      uniform((width * embedding) ** -0.5),
    );
    const { peaks, windows } = pooledConvolution(text, weight, width);
    // The bias and ReLU keep the order of their inputs, so they can follow the maximum.
    return { features: relu(add(peaks, graph.parameter(`width ${width}.bias`, [filters], zeros))), windows };
  });
  const features = concat(
    branches.map((branch) => branch.features),
    -1,
  );
  const logits = dense('output', dropout(features, rate), labels);

  const windows = concat(
    branches.map((branch) => branch.windows),
    1,
  );
  return { logits, tokenWeights: buildContributions(features, windows, labels) };
}

/** A token's contribution to a label is what the filters that selected it add to that label's mean-centred logit. */
function buildContributions(features: Value, windows: Value, labels: number): Value {
  const weight = features.graph.parameter('output.weight', [labels, getWidth(features)], zeros);
  const centredWeight = labels > 1 ? subtract(weight, multiply(sum(weight, [0]), 1 / labels)) : weight;
  return relu(matmul(centredWeight, multiply(windows, reshape(features, [...features.shape, 1]))));
}
