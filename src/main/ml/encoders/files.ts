import { createHash } from 'node:crypto';
import { createReadStream, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { getErrorMessage, UserError } from '../../../shared/errors.ts';

/** Paths relative to a model's directory or hub repository. */
interface EncoderFiles {
  /** A checkpoint can be fine-tuned. An ONNX model only embeds. */
  kind: 'checkpoint' | 'onnx';
  model: string;
  /** Everything that Assay reads, the model included. */
  all: string[];
}

/** A file to copy into an installed encoder. */
export interface SourceFile {
  path: string;
  size: number;
  copyTo(target: string, onBytes: (done: number) => void): Promise<void>;
}

export const ARCHITECTURES = ['bert', 'electra', 'albert'] as const;
type Architecture = (typeof ARCHITECTURES)[number];

const WEIGHTS = ['model.safetensors', 'pytorch_model.bin'];
// Full precision only: int8 files drift from it, and their output depends on the other texts in a batch.
const ONNX_MODELS = ['onnx/model.onnx', 'model.onnx'];
export const CONFIG_FILE = 'config.json';
export const TOKENIZER_FILE = 'tokenizer.json';
export const VOCABULARY_FILE = 'vocab.txt';
export const SENTENCEPIECE_FILE = 'spiece.model';
export const TOKENIZER_CONFIG_FILE = 'tokenizer_config.json';
export const SENTENCE_CONFIG_FILE = 'sentence_bert_config.json';
export const POOLING_CONFIG_FILE = '1_Pooling/config.json';

/** The earliest checkpoints, all of them BERT, do not name their type. */
export function getArchitecture(config: Record<string, unknown>): Architecture | undefined {
  return ARCHITECTURES.find((name) => name === (config.model_type ?? 'bert'));
}

/** `config` is the content of config.json. A checkpoint is preferred, because it serves for training too. */
export function pickFiles(
  source: string,
  has: (path: string) => boolean,
  config: Record<string, unknown>,
): EncoderFiles {
  const requireFile = (...paths: string[]): string => {
    const path = paths.find(has);
    if (path) return path;
    throw new UserError(`${source} has no ${paths.join(' or ')}, which an encoder needs beside its model.`);
  };
  const settings = [TOKENIZER_CONFIG_FILE, SENTENCE_CONFIG_FILE, POOLING_CONFIG_FILE].filter(has);
  const [weights, onnx] = [WEIGHTS.find(has), ONNX_MODELS.find(has)];
  if (weights && getArchitecture(config) && (has(CONFIG_FILE) || !onnx)) {
    const all = [
      requireFile(CONFIG_FILE),
      requireFile(TOKENIZER_FILE, VOCABULARY_FILE, SENTENCEPIECE_FILE),
      ...settings,
      weights,
    ];
    return { kind: 'checkpoint', model: weights, all };
  }
  if (onnx) {
    return {
      kind: 'onnx',
      model: onnx,
      all: [onnx, requireFile(TOKENIZER_FILE), ...[`${onnx}_data`].filter(has), ...settings],
    };
  }
  const reason = weights ? `is a ${config.model_type} model` : `has no ${WEIGHTS.join(', ')} or model.onnx`;
  throw new UserError(
    `${source} ${reason}. Assay runs BERT, ELECTRA and ALBERT checkpoints, and sentence encoders in ONNX format.`,
  );
}

export function listEncoderFiles(directory: string, source = directory): EncoderFiles {
  const has = (path: string): boolean => existsSync(join(directory, path));
  let config = {};
  try {
    if (WEIGHTS.some(has)) config = readSettings(directory, CONFIG_FILE);
  } catch (error) {
    throw toEncoderError(source, error);
  }
  return pickFiles(source, has, config);
}

/** Prefixes the message of `error`, from a reader of an encoder's files, with the encoder's `name`. */
export function toEncoderError(name: string, error: unknown): UserError {
  return new UserError(`${name} cannot be used: ${getErrorMessage(error)}`);
}

export function createCorruptionError(path: string): UserError {
  return new UserError(`its ${path} is cut short or damaged. Get a complete copy, and add that.`);
}

/** An absent file reads as no settings. */
export function readSettings(directory: string, path: string): Record<string, unknown> {
  const file = join(directory, path);
  try {
    return existsSync(file) ? JSON.parse(new TextDecoder().decode(readFileSync(file))) : {};
  } catch {
    throw createCorruptionError(path);
  }
}

/** Hashes the encoder's files. Two directories with equal hashes give the same embeddings. */
export async function hashEncoderFiles(directory: string): Promise<string> {
  const hash = createHash('sha256');
  for (const path of listEncoderFiles(directory).all) {
    for await (const chunk of createReadStream(join(directory, path), { highWaterMark: 2 ** 20 })) hash.update(chunk);
  }
  return hash.digest('hex').slice(0, 16);
}
