// Rewrites the operators that ONNX Runtime has no WebGPU kernel for. Each would run on the CPU, and stall the GPU's queue
// for a copy in both directions.
import type { Model, Node } from './onnx.ts';

const CONSTANTS = {
  zero: { name: 'lowering zero', type: 'float32', shape: [], data: Float32Array.of(0) },
  lastAxis: { name: 'lowering last axis', type: 'int64', shape: [1], data: BigInt64Array.of(-1n) },
} satisfies Record<string, Model['constants'][number]>;

function createNode(operator: string, inputs: string[], output: string): Node {
  return { operator, inputs, outputs: [output], attributes: {} };
}

const LOWERINGS: Record<string, (inputs: string[], output: string) => Node[]> = {
  Sum([first, ...addends], output) {
    const totals = [first, ...addends.map((_, index) => `${output} total ${index}`)].with(-1, output);
    return addends.map((addend, index) => createNode('Add', [totals[index], addend], totals[index + 1]));
  },
  LogSoftmax([logits], output) {
    const [maximum, shifted, logSum] = ['maximum', 'shifted', 'log sum'].map((suffix) => `${output} ${suffix}`);
    return [
      createNode('ReduceMax', [logits, CONSTANTS.lastAxis.name], maximum),
      createNode('Sub', [logits, maximum], shifted),
      createNode('ReduceLogSumExp', [shifted, CONSTANTS.lastAxis.name], logSum),
      createNode('Sub', [shifted, logSum], output),
    ];
  },
  ConstantOfShape: ([shape], output) => [createNode('Expand', [CONSTANTS.zero.name, shape], output)],
};

export function lowerForWebGpu(model: Model): Model {
  const nodes = model.nodes.flatMap((node) => LOWERINGS[node.operator]?.(node.inputs, node.outputs[0]) ?? node);
  const usedNames = new Set(nodes.flatMap(({ inputs }) => inputs));
  const constants = [...model.constants, ...Object.values(CONSTANTS).filter(({ name }) => usedNames.has(name))];
  return { ...model, nodes, constants };
}
