import type { Preparation } from '../../../shared/preparation.ts';
import { CharacterClass, DIGITS, LETTERS, type TokenRules, TokenScanner } from '../../nlp/scanner.ts';
import { ensureCapacity } from '../sparse.ts';
import type { TermVocabulary } from './vocabulary.ts';
import type { Span } from '../../../shared/suggestion.ts';
import { loadNegationCues } from './negation-cues.ts';
import { abbreviations, stopWords } from './word-lists.ts';
import { normaliseWord, lemmatiseWord } from './words.ts';

export interface TermOptions {
  preparation: Preparation;
  /** 2 adds bigrams. */
  ngrams: 1 | 2;
  /** Adds the prefix and suffix of each long word, such as "hepat-" and "-itis", which medical terms share. */
  affixes?: boolean;
  /** The extra count of a term at offset 0, where a title or a main finding usually is. */
  lead?: number;
}

/** The cached analysis of one spelling. */
interface Token {
  lower: string;
  /** Empty when the preparation drops the word. */
  term: string;
  id: number;
  negatedId: number;
  prefixId: number;
  suffixId: number;
  /** Whether it starts a negation, or ends one. */
  startsNegation: boolean;
  endsNegation: boolean;
  /** Whether it can end a clause at a line break, or start one after it. */
  endsLine: boolean;
  startsLine: boolean;
  /** The next word, if the two together start a negation. */
  negationPartner: string | undefined;
}

const NOT_LOOKED_UP = -2;
/** The number of terms in a negation's scope. A character of an unspaced script counts as half. */
const NEGATION_SCOPE = 4;
const MAX_SPELLINGS = 1 << 19;
const CLAUSE_END = /^[.;:!?()。]$/;

const UNSPACED = CharacterClass.ideograph | CharacterClass.unspacedLetter | CharacterClass.unspacedSymbol;
const PUNCTUATION = CharacterClass.punctuation | CharacterClass.apostrophe;
/** A stored model's terms were produced by these rules, so changing them changes its predictions. */
const TERM_RULES: TokenRules = {
  runClasses: LETTERS | DIGITS,
  singleClasses: UNSPACED | PUNCTUATION,
  joinDecimals: false,
  joinApostrophes: true,
};

/** Turns a text into term ids with their spans. It allocates no string for a cached spelling. */
export class TermReader {
  /** The last text's terms: the first `count` entries are valid. */
  count = 0;
  ids = new Int32Array(1024);
  starts = new Int32Array(1024);
  ends = new Int32Array(1024);

  readonly #vocabulary: TermVocabulary;
  readonly #preparation: Preparation;
  readonly #pairs: boolean;
  readonly #affixes: boolean;
  readonly #cues = loadNegationCues();
  #tokens: Token[] = [];
  /** Open addressing, four integers a slot: a spelling's two hashes, assumed unique, and its index in `#tokens` plus one. */
  #table = new Int32Array(1 << 11);

  constructor(vocabulary: TermVocabulary, { preparation, ngrams, affixes = false }: TermOptions) {
    this.#vocabulary = vocabulary;
    this.#preparation = preparation;
    this.#pairs = ngrams === 2;
    this.#affixes = affixes;
  }

  read(text: string): void {
    this.count = 0;
    let remainingScope = 0;
    let expectedWord: string | undefined;
    let lastId = -1;
    let lastStart = 0;
    let lastUnspaced = false;
    let lastEndsLine = false;
    const negatedSpans = this.#preparation.negation ? findNegatedSpans(text, this.#cues.trailingPattern) : [];

    const scanner = new TokenScanner(text, TERM_RULES);
    while (scanner.advance()) {
      const { start, end, firstClass } = scanner;
      const token = this.#lookUpToken(text, scanner);
      // A line break ends a clause, unless the text was merely wrapped there.
      if (token.endsNegation || (scanner.followsLineBreak && lastEndsLine && token.startsLine)) {
        remainingScope = 0;
        lastId = -1;
      }
      lastEndsLine = token.endsLine;
      while (negatedSpans.length && negatedSpans[negatedSpans.length - 1].end <= start) negatedSpans.pop();
      const startsNegation = token.startsNegation || (expectedWord !== undefined && token.lower === expectedWord);
      expectedWord = token.negationPartner;
      if (startsNegation) remainingScope = NEGATION_SCOPE;
      if (token.term === '') continue;

      const unspaced = (firstClass & UNSPACED) !== 0;
      let id = token.id;
      const negated =
        remainingScope > 0 || (negatedSpans.length > 0 && negatedSpans[negatedSpans.length - 1].start <= start);
      if (negated && !startsNegation && firstClass !== CharacterClass.punctuation) {
        if (token.negatedId === NOT_LOOKED_UP) token.negatedId = this.#vocabulary.getNegatedId(token.term);
        id = token.negatedId;
        remainingScope -= unspaced ? 0.5 : 1;
      } else if (this.#affixes) {
        this.#push(token.prefixId, start, end);
        this.#push(token.suffixId, start, end);
      }
      this.#push(id, start, end);
      // In unspaced scripts, character bigrams approximate words.
      if (id >= 0 && lastId >= 0 && (this.#pairs || (unspaced && lastUnspaced))) {
        this.#push(this.#vocabulary.getPairId(lastId, id), lastStart, end);
      }
      lastId = id;
      lastStart = start;
      lastUnspaced = unspaced;
    }
  }

  #push(id: number, start: number, end: number): void {
    if (id < 0) return;
    if (this.count === this.ids.length) {
      this.ids = ensureCapacity(this.ids, this.count + 1);
      this.starts = ensureCapacity(this.starts, this.count + 1);
      this.ends = ensureCapacity(this.ends, this.count + 1);
    }
    this.ids[this.count] = id;
    this.starts[this.count] = start;
    this.ends[this.count++] = end;
  }

  #lookUpToken(text: string, scanner: TokenScanner): Token {
    const { hash, secondHash } = scanner;
    const table = this.#table;
    let slot = getFirstSlot(table, hash);
    for (; table[slot + 2]; slot = (slot + 4) & (table.length - 1)) {
      if (table[slot] === hash && table[slot + 1] === secondHash) return this.#tokens[table[slot + 2] - 1];
    }
    // A slice would keep the whole text alive; this copy does not.
    const token = this.#createToken((' ' + text.slice(scanner.start, scanner.end)).slice(1), scanner.firstClass);
    table[slot] = hash;
    table[slot + 1] = secondHash;
    table[slot + 2] = this.#tokens.push(token);
    if (this.#tokens.length * 8 > table.length) this.#growTable();
    return token;
  }

  #createToken(spelling: string, firstClass: number): Token {
    const preparation = this.#preparation;
    const word = normaliseWord(spelling);
    const lower = word.toLowerCase();
    const dropped =
      firstClass & PUNCTUATION
        ? preparation.removePunctuation
        : preparation.removeStopWords && stopWords.has(lower) && !abbreviations.has(word);
    const term = dropped ? '' : lemmatiseWord(word, preparation).replace(/\s/g, '');
    return {
      lower,
      term,
      id: term ? this.#vocabulary.getWordId(term) : -1,
      negatedId: NOT_LOOKED_UP,
      prefixId: this.#affixes && term.length >= 5 ? this.#vocabulary.getWordId(`${term.slice(0, 5)}-`) : -1,
      suffixId: this.#affixes && term.length >= 7 ? this.#vocabulary.getWordId(`-${term.slice(-4)}`) : -1,
      startsNegation: preparation.negation && this.#cues.words.has(lower),
      // Chinese separates clauses with the full-width comma, and list items with another mark.
      endsNegation: CLAUSE_END.test(word) || spelling === '，' || this.#cues.terminators.has(lower),
      endsLine: !stopWords.has(lower),
      startsLine: !(firstClass & LETTERS) || word !== lower,
      negationPartner: preparation.negation ? this.#cues.bigrams.get(lower) : undefined,
    };
  }

  #growTable(): void {
    const oldTable = this.#table;
    if (this.#tokens.length > MAX_SPELLINGS) {
      this.#tokens = [];
      oldTable.fill(0);
      return;
    }
    const table = (this.#table = new Int32Array(oldTable.length * 2));
    for (let offset = 0; offset < oldTable.length; offset += 4) {
      if (!oldTable[offset + 2]) continue;
      let slot = getFirstSlot(table, oldTable[offset]);
      while (table[slot + 2]) slot = (slot + 4) & (table.length - 1);
      for (let field = 0; field < 3; field++) table[slot + field] = oldTable[offset + field];
    }
  }
}

function getFirstSlot(table: Int32Array, hash: number): number {
  return (Math.imul(hash, 0x9e3779b1) >>> 9) & (table.length - 4);
}

/** The spans of up to five words before each phrase such as "ruled out", in reverse order. */
function findNegatedSpans(text: string, cuePattern: RegExp): Span[] {
  return Array.from(text.matchAll(cuePattern), ({ index }) => {
    const clause = text
      .slice(Math.max(0, index - 80), index)
      .split(/[.,;:!?()]|\bbut\b/)
      .at(-1)!;
    return {
      start:
        index -
        clause
          .split(/(?<=\s)(?=\S)/)
          .slice(-5)
          .join('').length,
      end: index,
    };
  }).reverse();
}
