import { UserError } from '../../../shared/errors.ts';
import type { Device } from '../tensor/devices.ts';
import { GPU_BATCH_TOKENS } from '../tensor/padding.ts';
import { openBatchedEncoder } from './batched-encoder.ts';
import { readCheckpoint } from './checkpoint.ts';
import { openTokenizer } from './checkpoint/tokenizer.ts';
import { listEncoderFiles, POOLING_CONFIG_FILE, readSettings, SENTENCE_CONFIG_FILE } from './files.ts';
import { openFrozenLayers, getWeightArrays } from './frozen.ts';
import { type Backend, openOnnx } from './onnx-model.ts';
import { batchByLength, splitIntoWindows } from './windows.ts';

/** The window length for a model that does not specify its training length. Few were trained on more. */
const WINDOW_TOKENS = 256;
const MAX_WINDOW_TOKENS = 512;

export type EmbedTexts = (texts: string[], signal?: AbortSignal) => Promise<Float32Array[]>;

interface Window {
  /** The index of its text. */
  text: number;
  tokens: number[];
}

async function openCheckpoint(directory: string, device: Device, firstTokenOnly: boolean): Promise<Backend> {
  const checkpoint = await readCheckpoint(directory);
  const { config } = checkpoint;
  const { ids, opening, closing } = openTokenizer(checkpoint.tokenizer);
  const tokenizer = { ids, opening: [opening], closing: [closing], longest: config.positions };
  const weights = getWeightArrays(checkpoint);
  if (device !== 'cpu') {
    const pooling = firstTokenOnly ? 'firstToken' : 'mean';
    const { run } = await openBatchedEncoder(config, weights, { layerCount: config.layers, pooling }, { device });
    return { ...tokenizer, batchTokens: GPU_BATCH_TOKENS, run };
  }
  const frozen = await openFrozenLayers(checkpoint, weights, config.layers, { device });
  return {
    ...tokenizer,
    batchTokens: 1,
    run: async (windows) => ({
      data: (await frozen.computeStates(windows))[0],
      dims: [1, windows[0].length, config.hidden],
    }),
  };
}

/** Loads a sentence encoder. Its errors finish the sentence "NAME cannot be used: …". */
export async function loadModel(directory: string, device: Device): Promise<EmbedTexts> {
  const firstTokenOnly = readSettings(directory, POOLING_CONFIG_FILE).pooling_mode_cls_token === true;
  const backend = await (listEncoderFiles(directory).kind === 'onnx' ? openOnnx : openCheckpoint)(
    directory,
    device,
    firstTokenOnly,
  );
  const { opening, closing } = backend;
  const trainedLength = Number(readSettings(directory, SENTENCE_CONFIG_FILE).max_seq_length) || WINDOW_TOKENS;
  const capacity = Math.min(trainedLength, backend.longest, MAX_WINDOW_TOKENS) - opening.length - closing.length;

  /** Adds each window's pooled output, weighted by its length, to its text's sum. */
  const run = async (batch: Window[], sums: Float32Array[]): Promise<void> => {
    const { data, dims } = await backend.run(batch.map(({ tokens }) => tokens));
    const size = dims[dims.length - 1];
    batch.forEach(({ text, tokens }, row) => {
      const sum = (sums[text] ??= new Float32Array(size));
      const pooled = firstTokenOnly || dims.length === 2 ? 1 : tokens.length;
      const weight = tokens.length / pooled;
      for (let token = 0, offset = (row * data.length) / batch.length; token < pooled; token++) {
        for (let index = 0; index < size; index++) sum[index] += weight * data[offset++];
      }
    });
  };

  return async (texts, signal) => {
    const windows = texts.flatMap((content, text) =>
      splitIntoWindows(backend.ids(content), capacity).map((ids) => ({ text, tokens: opening.concat(ids, closing) })),
    );
    const sums = new Array<Float32Array>(texts.length);
    for (const batch of batchByLength(windows, backend.batchTokens)) {
      signal?.throwIfAborted();
      await run(batch, sums);
    }
    return sums.map(toUnitLength);
  };
}

function toUnitLength(vector: Float32Array): Float32Array {
  const length = Math.hypot(...vector);
  if (!Number.isFinite(length) || length === 0)
    throw new UserError('it returned an embedding whose norm is zero or not finite.');
  return vector.map((value) => value / length);
}
