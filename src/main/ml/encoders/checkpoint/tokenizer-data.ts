import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Tokenizer } from '@huggingface/tokenizers';
import protobuf from 'protobufjs/light.js';
import { UserError } from '../../../../shared/errors.ts';
import {
  createCorruptionError,
  readSettings,
  SENTENCEPIECE_FILE,
  TOKENIZER_FILE,
  TOKENIZER_CONFIG_FILE,
  VOCABULARY_FILE,
} from '../files.ts';
import type { CheckpointConfig } from './config.ts';

/** A tokenizer as plain JSON, which a trained model can keep. */
export interface TokenizerData {
  /** In the form of tokenizer.json. */
  definition: object;
  /** The ids of [CLS], [SEP] and padding. */
  opening: number;
  closing: number;
  padding: number;
}

type TokenizerSettings = Record<string, unknown>;
type SpecialTokens = Record<'unk' | 'cls' | 'sep' | 'pad' | 'mask', string>;

/** The parts of a tokenizer.json that turn text into ids. */
interface TokenizerDefinition {
  model: object;
  normalizer: { type: string; [setting: string]: unknown } | null;
  pre_tokenizer: object | null;
  added_tokens: object[];
}

/** The library iterates up to the highest id, so ids are limited. Real vocabularies are far smaller. */
const MAX_TOKEN_ID = 2 ** 22;

/** `definition` is in the form of tokenizer.json. */
export function buildTokenizer(definition: object, config: object = {}): Tokenizer {
  try {
    const { model, added_tokens: added } = definition as { model: { vocab: object }; added_tokens: { id: number }[] };
    const ids = [...Object.values(model.vocab), ...added.map(({ id }) => id)];
    if (!ids.some((id) => id > MAX_TOKEN_ID)) return new Tokenizer(definition, config);
  } catch {
    // The library's own errors name none of the user's files.
  }
  throw createCorruptionError(TOKENIZER_FILE);
}

/** Reads tokenizer.json or, where a checkpoint is older than that format, builds the same from its vocabulary. */
export function readTokenizer(directory: string, { architecture, vocabulary }: CheckpointConfig): TokenizerData {
  const settings = readSettings(directory, TOKENIZER_CONFIG_FILE);
  const getSpecialToken = (role: string, fallback: string): string => {
    const token = settings[`${role}_token`] as string | { content: string } | null | undefined;
    return typeof token === 'string' ? token : (token?.content ?? fallback);
  };
  const special = {
    unk: getSpecialToken('unk', architecture === 'albert' ? '<unk>' : '[UNK]'),
    pad: getSpecialToken('pad', architecture === 'albert' ? '<pad>' : '[PAD]'),
    cls: getSpecialToken('cls', '[CLS]'),
    sep: getSpecialToken('sep', '[SEP]'),
    mask: getSpecialToken('mask', '[MASK]'),
  };
  const hasFile = (path: string): boolean => existsSync(join(directory, path));
  const read = hasFile(TOKENIZER_FILE)
    ? readSavedDefinition
    : hasFile(VOCABULARY_FILE)
      ? buildWordPieceDefinition
      : buildSentencePieceDefinition;
  const definition = { ...read(directory, settings, special), post_processor: null, decoder: null };

  const ids: Map<string, number> = buildTokenizer(definition).get_vocab();
  if (ids.values().some((id) => id >= vocabulary)) {
    throw new UserError('its tokenizer has more tokens than its model. They belong to different encoders.');
  }
  // Some models pad their table to a round size, or keep one that is a tenth larger than a retrained vocabulary.
  if (ids.size < 0.85 * vocabulary) {
    throw new UserError(`its tokenizer has ${ids.size} of the model's ${vocabulary} tokens. It may be cut short.`);
  }
  const getTokenId = (token: string): number => {
    if (!ids.has(token)) throw new UserError(`its vocabulary has no ${token}.`);
    return ids.get(token)!;
  };
  return {
    definition,
    opening: getTokenId(special.cls),
    closing: getTokenId(special.sep),
    padding: getTokenId(special.pad),
  };
}

function readSavedDefinition(directory: string, settings: TokenizerSettings): TokenizerDefinition {
  const definition = readSettings(directory, TOKENIZER_FILE) as unknown as TokenizerDefinition;
  if (!definition.model) throw createCorruptionError(TOKENIZER_FILE);
  // As in transformers, the settings overrule the saved tokenizer.
  if (definition.normalizer?.type === 'BertNormalizer' && typeof settings.do_lower_case === 'boolean') {
    definition.normalizer.lowercase = settings.do_lower_case;
  }
  return definition;
}

function buildWordPieceDefinition(
  directory: string,
  settings: TokenizerSettings,
  special: SpecialTokens,
): TokenizerDefinition {
  const tokens = new TextDecoder()
    .decode(readFileSync(join(directory, VOCABULARY_FILE)))
    .replace(/\r?\n$/, '')
    .split(/\r?\n/);
  return {
    model: {
      type: 'WordPiece',
      vocab: Object.fromEntries(tokens.map((token, id) => [token, id])),
      unk_token: special.unk,
      continuing_subword_prefix: '##',
    },
    normalizer: {
      type: 'BertNormalizer',
      clean_text: true,
      handle_chinese_chars: settings.tokenize_chinese_chars ?? true,
      strip_accents: settings.strip_accents ?? null,
      lowercase: settings.do_lower_case ?? !isCased(tokens),
    },
    pre_tokenizer: { type: 'BertPreTokenizer' },
    added_tokens: listSpecialTokens(tokens, special),
  };
}

function buildSentencePieceDefinition(
  directory: string,
  settings: TokenizerSettings,
  special: SpecialTokens,
): TokenizerDefinition {
  const vocab = readPieces(directory);
  const tokens = vocab.map(([token]) => token);
  const normalizers = [
    ...['``', "''"].map((quote) => ({ type: 'Replace', pattern: { String: quote }, content: '"' })),
    ...(settings.keep_accents ? [] : [{ type: 'NFKD' }, { type: 'StripAccents' }]),
    ...((settings.do_lower_case ?? !isCased(tokens)) ? [{ type: 'Lowercase' }] : []),
    { type: 'Precompiled' },
  ];
  return {
    model: { type: 'Unigram', vocab, unk_id: tokens.indexOf(special.unk) },
    normalizer: { type: 'Sequence', normalizers },
    pre_tokenizer: { type: 'Sequence', pretokenizers: [{ type: 'WhitespaceSplit' }, { type: 'Metaspace' }] },
    added_tokens: listSpecialTokens(tokens, special),
  };
}

/** The field numbers are those of sentencepiece_model.proto. */
function readPieces(directory: string): [token: string, score: number][] {
  const model = protobuf.Type.fromJSON('Model', {
    fields: { pieces: { rule: 'repeated', type: 'Piece', id: 1 } },
    nested: { Piece: { fields: { piece: { type: 'string', id: 1 }, score: { type: 'float', id: 2 } } } },
  });
  const bytes = readFileSync(join(directory, SENTENCEPIECE_FILE));
  try {
    const { pieces } = model.decode(bytes) as unknown as { pieces: { piece: string; score: number }[] };
    if (pieces.length) return pieces.map(({ piece, score }) => [piece, score]);
  } catch {
    // A malformed file is rejected below, like an empty one.
  }
  throw createCorruptionError(SENTENCEPIECE_FILE);
}

/**
 * Infers the casing if a checkpoint does not specify it. transformers would lower-case even for cased SciBERT, which
 * was never trained on such text. An uncased vocabulary has capitals only in its special tokens.
 */
function isCased(tokens: string[]): boolean {
  return tokens.filter((token) => /^▁?\p{Lu}/u.test(token)).length > tokens.length / 100;
}

function listSpecialTokens(tokens: string[], special: SpecialTokens): object[] {
  return Object.values(special)
    .map((content) => ({ id: tokens.indexOf(content), content, special: true }))
    .filter(({ id }) => id >= 0);
}
