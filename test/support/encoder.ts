import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import envPaths from 'env-paths';
import { installEncoder } from '../../src/main/ml/encoders/install.ts';
import { getErrorMessage } from '../../src/shared/errors.ts';
import { startChild } from './inference.ts';

const REAL_ENCODER = 'Xenova/all-MiniLM-L6-v2';

/**
 * Returns the real encoder's directory, downloaded once into the user's cache, or the skip reason if it is unavailable.
 */
export async function installRealEncoder() {
  const home = process.env.ASSAY_HOME;
  process.env.ASSAY_HOME = envPaths('assay', { suffix: '' }).cache;
  try {
    return { name: REAL_ENCODER, folder: (await installEncoder(REAL_ENCODER, { startChild })).folder };
  } catch (error) {
    if (!/could not be downloaded|nor a public model/.test(getErrorMessage(error))) throw error;
    return { name: REAL_ENCODER, folder: '', missing: getErrorMessage(error) };
  } finally {
    if (home) process.env.ASSAY_HOME = home;
    else delete process.env.ASSAY_HOME;
  }
}

const encodeVarint = (value: number): number[] =>
  value < 128 ? [value] : [(value & 127) | 128, ...encodeVarint(value >> 7)];
const encodeIntegerField = (field: number, value: number) => Buffer.from([field << 3, ...encodeVarint(value)]);
function encodeBytesField(field: number, ...parts: (Uint8Array | string)[]) {
  const body = Buffer.concat(parts.map((part) => Buffer.from(part)));
  return Buffer.concat([Buffer.from([(field << 3) | 2, ...encodeVarint(body.length)]), body]);
}

/**
 * Writes a tiny encoder that can be worked out by hand: it counts "cough", "fever" and "rash", and in a fourth
 * dimension its own opening and closing tokens. Its windows hold six words.
 */
export function writeCountingEncoder(folder: string, output = 'last_hidden_state') {
  const vocab = { '[PAD]': 0, '[UNK]': 1, '[CLS]': 2, '[SEP]': 3, cough: 4, fever: 5, rash: 6 };
  const table = [[9, 9, 9, 9], [0, 0, 0, 0], [0, 0, 0, 0.5], [0, 0, 0, 0.5], [1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1, 0]]; // prettier-ignore
  const values = new Uint8Array(Float32Array.from(table.flat()).buffer);
  // The field numbers are those of onnx.proto.
  const encodeValueInfo = (name: string, type: number) => [
    encodeBytesField(1, name),
    encodeBytesField(2, encodeBytesField(1, encodeIntegerField(1, type))),
  ];
  const graph = [
    encodeBytesField(
      1,
      encodeBytesField(1, 'table'),
      encodeBytesField(1, 'input_ids'),
      encodeBytesField(2, output),
      encodeBytesField(4, 'Gather'),
    ),
    encodeBytesField(2, 'counting'),
    encodeBytesField(
      5,
      encodeIntegerField(1, table.length),
      encodeIntegerField(1, 4),
      encodeIntegerField(2, 1),
      encodeBytesField(8, 'table'),
      encodeBytesField(9, values),
    ),
    encodeBytesField(11, ...encodeValueInfo('input_ids', 7)),
    encodeBytesField(12, ...encodeValueInfo(output, 1)),
  ];
  const tokenizer = {
    added_tokens: [],
    normalizer: { type: 'Lowercase' },
    pre_tokenizer: { type: 'BertPreTokenizer' },
    post_processor: { type: 'BertProcessing', cls: ['[CLS]', 2], sep: ['[SEP]', 3] },
    decoder: null,
    model: { type: 'WordPiece', unk_token: '[UNK]', continuing_subword_prefix: '##', vocab },
  };
  mkdirSync(folder, { recursive: true });
  writeFileSync(
    join(folder, 'model.onnx'),
    Buffer.concat([
      encodeIntegerField(1, 8),
      encodeBytesField(7, ...graph),
      encodeBytesField(8, encodeIntegerField(2, 17)),
    ]),
  );
  writeFileSync(join(folder, 'tokenizer.json'), JSON.stringify(tokenizer));
  writeFileSync(join(folder, 'sentence_bert_config.json'), JSON.stringify({ max_seq_length: 8 }));
  return folder;
}
