import { totalmem } from 'node:os';
import { type CheckpointConfig, countWeights } from '../../encoders/checkpoint/config.ts';
import type { Device } from '../../tensor/devices.ts';
import { GPU_BATCH_TOKENS } from '../../tensor/padding.ts';

/** For one run's activations. A single window may need more. */
const ACTIVATION_BYTES = 6e8;
/** The process itself, with its runtime and tokenizer. */
const PROCESS_BYTES = 3e8;
const MAX_RUN_TOKENS = 1024;
/** WebGPU does not report a GPU's memory. A laptop's GPU shares the machine's, and a large card comes in a large machine. */
const GPU_ACTIVATIONS = { memoryFraction: 1 / 8, maxBytes: 6e9 };

/** Of this machine, or of what a container or a cluster's scheduler allows. */
export function getMemoryLimit(): number {
  return Math.min(totalmem(), process.constrainedMemory() || Infinity);
}

/** The bytes available for caching the frozen layers' states. States that do not fit are recomputed in each epoch. */
export function getCacheCapacity(): number {
  return getMemoryLimit() / 8;
}

/** What the backward pass holds for a token of a full window, in one layer. */
function estimateActivationBytes({ hidden, intermediate, heads }: CheckpointConfig, tokens: number): number {
  return 4 * (20 * hidden + 4 * intermediate + 2 * heads * tokens);
}

/** The maximum number of tokens in one run of the trainable layers. A larger batch is split into several runs. */
export function getMaxRunTokens(
  config: CheckpointConfig,
  layers: number,
  tokens: number,
  device: Device = 'cpu',
): number {
  const tokenBytes = layers * estimateActivationBytes(config, tokens);
  if (device === 'cpu') return Math.min(MAX_RUN_TOKENS, ACTIVATION_BYTES / tokenBytes);
  const bytes = Math.min(GPU_ACTIVATIONS.maxBytes, GPU_ACTIVATIONS.memoryFraction * getMemoryLimit());
  return Math.min(GPU_BATCH_TOKENS, bytes / tokenBytes);
}

/**
 * Excludes the cache. `frozen` is the result of `countFrozenLayers`, and `maxLength` is a window's length in tokens.
 */
export function estimatePeakBytes(config: CheckpointConfig, frozen: number | undefined, maxLength: number): number {
  const layers = config.layers - (frozen ?? 0);
  const { hidden, intermediate } = config;
  const totalCount = countWeights(config);
  const trainableCount =
    frozen === undefined
      ? totalCount
      : (config.architecture === 'albert' ? 1 : layers) * hidden * (4 * hidden + 2 * intermediate);
  const activations =
    layers *
    estimateActivationBytes(config, maxLength) *
    Math.max(maxLength, getMaxRunTokens(config, layers, maxLength));
  // A frozen weight is held by the checkpoint and, in several forms, by the runtime. A trainable weight also has two
  // moments, three copies of its gradient, and snapshots of the last and the best epoch.
  return PROCESS_BYTES + 4 * (5 * (totalCount - trainableCount) + 9 * trainableCount) + activations;
}
