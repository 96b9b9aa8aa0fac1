import { buildTokenizer, type TokenizerData } from './tokenizer-data.ts';

export interface SubwordTokens {
  ids: number[];
  /** Each token's offsets in the text. If normalisation changed a word's length, each of its tokens spans the word. */
  starts: number[];
  ends: number[];
}

/** Neither function adds the tokens that open and close a window. */
export interface TextTokenizer extends Omit<TokenizerData, 'definition'> {
  ids(text: string): number[];
  pieces(text: string): SubwordTokens;
}

/** Every one of these tokenizers splits here. Other spaces are left to its own rules. */
const WORDS = /[^ \t\r\n]+/g;
const RARE_HAN = /[\u{20000}-\u{2CEAF}\u{2F800}-\u{2FA1F}]/gu;
const MAX_CACHED_WORDS = 200_000;

export function openTokenizer({ definition, opening, closing, padding }: TokenizerData): TextTokenizer {
  const tokenizer = buildTokenizer(definition);
  // The library differs from transformers in two ways: it gives a word a final sigma, and overlooks the rarer Han characters.
  const normalised = tokenizer.normalizer?.normalize('Σ咳') ?? '';
  const preprocessWord = (word: string): string =>
    word
      .replaceAll('Σ', normalised.includes('σ') ? 'σ' : 'Σ')
      .replace(RARE_HAN, normalised.includes(' ') ? ' $& ' : '$&');

  // Most words repeat, and a cache lookup is many times faster than tokenising.
  const cache = new Map<string, SubwordTokens>();
  const tokeniseWord = (word: string): SubwordTokens => {
    let pieces = cache.get(word);
    if (pieces) return pieces;
    if (cache.size === MAX_CACHED_WORDS) cache.clear();
    cache.set(word, (pieces = addOffsets(word, tokenizer.encode(preprocessWord(word), { add_special_tokens: false }))));
    return pieces;
  };

  return {
    opening,
    closing,
    padding,
    ids(text) {
      const ids: number[] = [];
      for (const word of text.match(WORDS) ?? []) for (const id of tokeniseWord(word).ids) ids.push(id);
      return ids;
    },
    pieces(text) {
      const result: SubwordTokens = { ids: [], starts: [], ends: [] };
      for (const { 0: word, index } of text.matchAll(WORDS)) {
        const { ids, starts, ends } = tokeniseWord(word);
        ids.forEach((id, tokenIndex) => {
          result.ids.push(id);
          result.starts.push(index + starts[tokenIndex]);
          result.ends.push(index + ends[tokenIndex]);
        });
      }
      return result;
    },
  };
}

function addOffsets(word: string, { ids, tokens }: { ids: number[]; tokens: string[] }): SubwordTokens {
  let end = 0;
  const ends = tokens.map((token) => (end += token.replace(/^(##|▁)/, '').length));
  if (end === word.length) return { ids, starts: [0, ...ends.slice(0, -1)], ends };
  return { ids, starts: ids.map(() => 0), ends: ids.map(() => word.length) };
}
