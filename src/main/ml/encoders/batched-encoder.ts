// Runs frozen layers on a GPU: many padded windows in each run, with the weights resident.
import { divide, matmul } from '../tensor/arithmetic.ts';
import { Graph, type Value, type Weights } from '../tensor/graph.ts';
import { declareBatchInputs, padBatch } from '../tensor/padding.ts';
import { Program, type ProgramOptions } from '../tensor/program.ts';
import { reshape, slice, sum } from '../tensor/shapes.ts';
import { buildBertEmbeddings, buildBertLayers } from './bert.ts';
import type { CheckpointConfig } from './checkpoint/config.ts';

/** Pooling on the device leaves one vector to read back for each window, and not one for each token. */
const POOLINGS = {
  none: (states: Value): Value => states,
  firstToken: (states: Value): Value => reshape(slice(states, 1, 0, 1), ['batch', states.shape[2]]),
  mean: (states: Value, mask: Value): Value =>
    reshape(divide(matmul(mask, states, { transposeA: true }), sum(mask, [1])), ['batch', states.shape[2]]),
};

export interface BatchedEncoder {
  /** [windows, padded tokens, hidden] without pooling, and otherwise [windows, hidden]. */
  run(windows: ArrayLike<number>[]): Promise<{ data: Float32Array; dims: readonly number[] }>;
  release(): Promise<void>;
}

/** The embeddings and the first `layerCount` layers. */
export async function openBatchedEncoder(
  config: CheckpointConfig,
  fixed: Weights,
  { layerCount, pooling }: { layerCount: number; pooling: keyof typeof POOLINGS },
  hardware: ProgramOptions,
): Promise<BatchedEncoder> {
  const { ids, mask } = declareBatchInputs(new Graph({ fixed }));
  const states = buildBertLayers(buildBertEmbeddings(ids, config), config, [0, layerCount], { mask });
  const program = await Program.compile({ output: POOLINGS[pooling](states, mask) }, hardware);
  return {
    async run(windows) {
      const { output } = await program.run(padBatch(windows, hardware.device, config.positions));
      return { data: output.data as Float32Array, dims: output.dims };
    },
    release: () => program.release(),
  };
}
