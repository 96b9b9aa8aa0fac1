import { Graph, type Weights } from '../tensor/graph.ts';
import { declareBatchInputs, GPU_BATCH_TOKENS, padBatch } from '../tensor/padding.ts';
import { Program } from '../tensor/program.ts';
import { groupIntoBatches } from './batches.ts';
import type { NetworkDesign, Hardware, NetworkOutputs } from './network.ts';
import { poolProbabilities } from './pooling.ts';

/** `windowTokens` and `explainedWindowTokens` limit a transformer's batch, without and with a heat map. */
const BATCH_LIMITS = {
  // Attention is quadratic in the window length, so larger batches of windows overflow the CPU cache.
  cpu: { batchSize: 16, windowTokens: 512, explainedWindowTokens: 512 },
  // A heat map takes a backward pass, which keeps each layer's activations.
  gpu: { batchSize: 128, windowTokens: GPU_BATCH_TOKENS, explainedWindowTokens: GPU_BATCH_TOKENS / 4 },
};

/** A network's outputs, in a graph that has its weights built in. */
export function buildTrainedOutputs({ network, settings, shape }: NetworkDesign, weights: Weights): NetworkOutputs {
  return network.build(declareBatchInputs(new Graph({ fixed: weights })), shape, settings);
}

/** The outputs for one window. */
interface WindowOutputs {
  logits: Float32Array;
  getTokenWeights(label: number): Float32Array;
}

/** Runs a trained network on tokenised documents. Only the inference process may use one. */
export class Scorer {
  readonly #design: NetworkDesign;
  readonly #outputs: NetworkOutputs;
  readonly #hardware: Hardware;
  #logitsProgram?: Promise<Program<'logits'>>;
  #heatMapProgram?: Promise<Program<keyof NetworkOutputs>>;

  constructor(design: NetworkDesign, weights: Weights, hardware: Hardware) {
    this.#design = design;
    this.#outputs = buildTrainedOutputs(design, weights);
    this.#hardware = hardware;
  }

  /**
   * Returns documents × labels. `explain` receives each document's probabilities, and a getter of its token weights.
   */
  async computeProbabilities(
    documents: Int32Array[],
    explain?: (
      documentIndex: number,
      probabilities: Float64Array,
      getTokenWeights: (label: number) => Float32Array,
    ) => void,
  ): Promise<Float64Array> {
    const { network, shape, settings, multi } = this.#design;
    const { labels } = shape;
    const { logits, tokenWeights } = this.#outputs;
    const program: Program<string> = await (explain
      ? (this.#heatMapProgram ??= Program.compile({ logits, tokenWeights }, this.#hardware))
      : (this.#logitsProgram ??= Program.compile({ logits }, this.#hardware)));
    const windows = documents.flatMap((document, documentIndex) =>
      (network.splitWindows?.(document, shape, settings) ?? [document]).map((ids, windowIndex, { length }) => ({
        ids,
        documentIndex,
        windowIndex,
        length,
      })),
    );
    const specialTokenCount = network.splitWindows ? 1 : 0;
    const { device } = this.#hardware;
    const { batchSize, windowTokens, explainedWindowTokens } = BATCH_LIMITS[device === 'cpu' ? 'cpu' : 'gpu'];
    const limits = {
      batchSize,
      labels,
      maxTokens: network.splitWindows && (explain ? explainedWindowTokens : windowTokens),
    };

    const allProbabilities = new Float64Array(documents.length * labels);
    const pendingWindows = new Map<number, WindowOutputs[]>();
    for (const batch of groupIntoBatches(
      windows.map(({ ids }) => ids),
      limits,
    )) {
      const sequences = batch.map((index) => windows[index].ids);
      const results = await program.run(padBatch(sequences, device, shape.encoder?.config.positions));
      batch.forEach((index, row) => {
        const { ids, documentIndex, windowIndex, length } = windows[index];
        const scored = pendingWindows.get(documentIndex) ?? [];
        scored[windowIndex] = {
          logits: (results.logits.data as Float32Array).subarray(row * labels, (row + 1) * labels),
          getTokenWeights(label) {
            const from = (row * labels + label) * results.tokenWeights.dims[2];
            return (results.tokenWeights.data as Float32Array).subarray(
              from + specialTokenCount,
              from + ids.length - specialTokenCount,
            );
          },
        };
        if (scored.filter(Boolean).length < length) return void pendingWindows.set(documentIndex, scored);
        pendingWindows.delete(documentIndex);
        const probabilities = poolProbabilities(
          scored.map((window) => window.logits),
          multi,
        );
        allProbabilities.set(probabilities, documentIndex * labels);
        explain?.(documentIndex, probabilities, (label) =>
          Float32Array.from(scored.flatMap((window) => [...window.getTokenWeights(label)])),
        );
      });
    }
    return allProbabilities;
  }

  async release(): Promise<void> {
    for (const program of [this.#logitsProgram, this.#heatMapProgram]) await (await program)?.release();
  }
}
