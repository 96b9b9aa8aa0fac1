import { join } from 'node:path';
import type { InferenceSession } from 'onnxruntime-node';
import { getErrorMessage, UserError } from '../../../shared/errors.ts';
import { type Device, deviceNames } from '../tensor/devices.ts';
import { getPaddedLength, GPU_BATCH_TOKENS } from '../tensor/padding.ts';
import { loadRuntime, openSession, type Runtime } from '../tensor/runtime.ts';
import {
  createCorruptionError,
  listEncoderFiles,
  readSettings,
  TOKENIZER_FILE,
  TOKENIZER_CONFIG_FILE,
} from './files.ts';
import { buildTokenizer } from './checkpoint/tokenizer-data.ts';

/** Small batches stay in the CPU's cache, and a cancel never waits long for one. */
const CPU_BATCH_TOKENS = 1024;
const INPUTS = ['input_ids', 'attention_mask', 'token_type_ids'];
const OUTPUTS = ['sentence_embedding', 'last_hidden_state', 'token_embeddings'];

/** An open encoder, of either kind. */
export interface Backend {
  ids(text: string): number[];
  /** The special tokens around each window. `longest` is the maximum window length, including them. */
  opening: number[];
  closing: number[];
  longest: number;
  /** The maximum number of tokens in a batch of several windows, including padding. */
  batchTokens: number;
  /** The longest window comes first. It gives [windows, tokens, size], or [windows, size] if it pools by itself. */
  run(windows: number[][]): Promise<{ data: Float32Array; dims: readonly number[] }>;
}

/** A sentence encoder that comes as an ONNX file. */
export async function openOnnx(directory: string, device: Device): Promise<Backend> {
  const tokenizer = loadTokenizer(directory);
  const runtime = await loadRuntime();
  const session = await loadSession(runtime, directory, device);
  const output = OUTPUTS.find((name) => session.outputNames.includes(name));
  if (!output || !session.inputNames.every((name) => INPUTS.includes(name))) {
    const [inputs, outputs] = [session.inputNames, session.outputNames].map((names) => names.slice(0, 4).join(', '));
    throw new UserError(`it is not a sentence encoder: it takes ${inputs} and gives ${outputs}.`);
  }
  return {
    ...tokenizer,
    batchTokens: device === 'cpu' ? CPU_BATCH_TOKENS : GPU_BATCH_TOKENS,
    async run(windows) {
      // Without a mask the model would attend to the padding.
      const width = session.inputNames.includes('attention_mask')
        ? getPaddedLength(windows, device, tokenizer.longest)
        : windows[0].length;
      const { data, dims } = (await session.run(createFeeds(runtime, session, windows, width), [output]))[output];
      if (!(data instanceof Float32Array)) throw new UserError('its output is not in 32-bit floating point.');
      return { data, dims };
    },
  };
}

function loadTokenizer(directory: string): Omit<Backend, 'batchTokens' | 'run'> {
  const config = readSettings(directory, TOKENIZER_CONFIG_FILE);
  const tokenizer = buildTokenizer(readSettings(directory, TOKENIZER_FILE), config);
  const ids = (text: string): number[] => tokenizer.encode(text, { add_special_tokens: false }).ids;

  const bare = ids('a');
  const framed = tokenizer.encode('a').ids;
  const opening = framed.slice(0, framed.indexOf(bare[0]));
  const closing = framed.slice(opening.length + bare.length);
  return { ids, opening, closing, longest: Number(config.model_max_length) || Infinity };
}

async function loadSession(runtime: Runtime, directory: string, device: Device): Promise<InferenceSession> {
  const { model } = listEncoderFiles(directory);
  try {
    return await openSession(runtime, join(directory, model), device);
  } catch (error) {
    if (/protobuf parsing failed|does not have a graph/i.test(getErrorMessage(error)))
      throw createCorruptionError(model);
    throw new UserError(`ONNX Runtime cannot run it on ${deviceNames[device]} (${getErrorMessage(error)}).`);
  }
}

function createFeeds(
  runtime: Runtime,
  session: InferenceSession,
  windows: number[][],
  width: number,
): InferenceSession.FeedsType {
  const entries = session.inputNames.map((name) => {
    const values = new BigInt64Array(windows.length * width);
    windows.forEach((tokens, row) => {
      if (name === 'input_ids') values.set(tokens.map(BigInt), row * width);
      if (name === 'attention_mask') values.fill(1n, row * width, row * width + tokens.length);
    });
    return [name, new runtime.Tensor('int64', values, [windows.length, width])];
  });
  return Object.fromEntries(entries);
}
