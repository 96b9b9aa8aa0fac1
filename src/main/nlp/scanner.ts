// The shared token scanner, used by `tokeniseText` and by the learners' `TermReader`.

/** Character classes, as bit flags so that a set of them is a mask. */
export const CharacterClass = {
  /** White space and control characters. */
  space: 1 << 0,
  zeroWidthSpace: 1 << 1,
  asciiLower: 1 << 2,
  asciiUpper: 1 << 3,
  asciiDigit: 1 << 4,
  /** Also combining marks, soft hyphens and zero-width joiners. */
  otherLetter: 1 << 5,
  otherDigit: 1 << 6,
  /** Han, Hiragana and Katakana. */
  ideograph: 1 << 7,
  /** Letters and digits of the other scripts that put no spaces between words, and the kana length mark. */
  unspacedLetter: 1 << 8,
  /** Radicals and punctuation of any script that puts no spaces between words. */
  unspacedSymbol: 1 << 9,
  apostrophe: 1 << 10,
  punctuation: 1 << 11,
} as const;

const { asciiLower, asciiUpper, asciiDigit, otherLetter, otherDigit, apostrophe } = CharacterClass;
export const LETTERS = asciiLower | asciiUpper | otherLetter;
export const DIGITS = asciiDigit | otherDigit;

/** Where tokens begin and end. A character in neither mask separates tokens. */
export interface TokenRules {
  /** The classes whose runs form one token. */
  runClasses: number;
  /** The classes whose characters are each a token. */
  singleClasses: number;
  /** Whether `3.5` is one token. */
  joinDecimals: boolean;
  /** Whether an apostrophe before a letter continues a token, as in `doesn't`. */
  joinApostrophes: boolean;
}

const ALPHANUMERIC = /[\p{L}\p{N}\p{M}]/u;
const IDEOGRAPHIC = /[\p{sc=Han}\p{sc=Hira}\p{sc=Kana}]/u;
const UNSPACED = /[\p{sc=Han}\p{sc=Hira}\p{sc=Kana}\p{sc=Thai}\p{sc=Laoo}\p{sc=Khmr}\p{sc=Mymr}ー]/u;
/** The first match applies. */
const CLASS_PATTERNS: [RegExp, number][] = [
  [/[\s\p{Cc}]/u, CharacterClass.space],
  [/\u200b/, CharacterClass.zeroWidthSpace],
  [/[a-z]/, asciiLower],
  [/[A-Z]/, asciiUpper],
  [/\d/, asciiDigit],
  [/[\p{L}\p{M}\u00ad\u200c\u200d]/u, otherLetter],
  [/\p{N}/u, otherDigit],
  [/['’]/, apostrophe],
];

function classifyCodePoint(codePoint: number): number {
  const character = String.fromCodePoint(codePoint);
  if (UNSPACED.test(character)) {
    if (!ALPHANUMERIC.test(character)) return CharacterClass.unspacedSymbol;
    return IDEOGRAPHIC.test(character) ? CharacterClass.ideograph : CharacterClass.unspacedLetter;
  }
  return CLASS_PATTERNS.find(([pattern]) => pattern.test(character))?.[1] ?? CharacterClass.punctuation;
}

/** Indexed by code point. 0 means not classified yet. */
const classCache = new Uint16Array(0x110000);

/** The class of the code point at `offset`, or `space` past the end of `text`. */
export function getCharacterClass(text: string, offset: number): number {
  if (offset >= text.length) return CharacterClass.space;
  const unit = text.charCodeAt(offset);
  const codePoint = unit < 0xd800 ? unit : text.codePointAt(offset)!;
  return classCache[codePoint] || (classCache[codePoint] = classifyCodePoint(codePoint));
}

/** A cursor over the tokens of a text. It allocates nothing for a token. */
export class TokenScanner {
  /** The current token's offsets, in UTF-16 units. */
  start = 0;
  end = 0;
  /** The class of its first character, and the mask of all its characters' classes. */
  firstClass = 0;
  classes = 0;
  /** Two independent hashes of its text, so that a caller can look it up without creating a string. */
  hash = 0;
  secondHash = 0;
  /** Whether a line break lies between it and the previous token. */
  followsLineBreak = false;

  readonly #text: string;
  readonly #rules: TokenRules;

  constructor(text: string, rules: TokenRules) {
    this.#text = text;
    this.#rules = rules;
  }

  /** Moves to the next token. Returns false at the end of the text. */
  advance(): boolean {
    const text = this.#text;
    const { runClasses, singleClasses } = this.#rules;
    let offset = this.end;
    let codePoint: number;
    let firstClass: number;
    let followsLineBreak = false;
    for (; ; offset++) {
      if (offset >= text.length) return false;
      codePoint = text.charCodeAt(offset);
      if (codePoint === 32) continue;
      if (codePoint >= 0xd800) codePoint = text.codePointAt(offset)!;
      firstClass = classCache[codePoint] || getCharacterClass(text, offset);
      if (firstClass & (runClasses | singleClasses)) break;
      followsLineBreak ||= codePoint === 10 || codePoint === 13;
    }
    this.start = offset;
    this.firstClass = firstClass;
    this.followsLineBreak = followsLineBreak;

    let classes = firstClass;
    let hash = codePoint;
    let secondHash = hash;
    offset += codePoint > 0xffff ? 2 : 1;
    if (firstClass & runClasses) {
      for (; offset < text.length; offset++) {
        codePoint = text.charCodeAt(offset);
        if (codePoint >= 97 && codePoint <= 122) classes |= asciiLower;
        else {
          if (codePoint === 32) break;
          const characterClass = getCharacterClass(text, offset);
          if (!(characterClass & runClasses) && !this.#joinsAt(offset, characterClass)) break;
          classes |= characterClass;
          if (codePoint >= 0xd800 && (codePoint = text.codePointAt(offset)!) > 0xffff) offset++;
        }
        hash = Math.imul(hash, 0x01000193) ^ codePoint;
        secondHash = (Math.imul(secondHash, 0x2c1b3c6d) + (secondHash >>> 13) + codePoint) | 0;
      }
    }
    this.end = offset;
    this.classes = classes;
    this.hash = hash;
    this.secondHash = secondHash;
    return true;
  }

  /** Whether the character at `offset` is a decimal point or an apostrophe that the rules keep inside a token. */
  #joinsAt(offset: number, characterClass: number): boolean {
    const text = this.#text;
    if (characterClass === apostrophe) {
      return this.#rules.joinApostrophes && (getCharacterClass(text, offset + 1) & LETTERS) !== 0;
    }
    return (
      this.#rules.joinDecimals &&
      text.charCodeAt(offset) === 46 &&
      getCharacterClass(text, offset - 1) === asciiDigit &&
      getCharacterClass(text, offset + 1) === asciiDigit
    );
  }
}
