import { Gap, tokeniseText } from '../../../nlp/tokens.ts';
import { type Concept, type Concepts, FUNCTION_WORD_ROLES, readWords, WordRole } from './concepts.ts';

/** One variant of a term: a set of required concepts, in any order. */
export interface TermVariant {
  concepts: Concept[];
  /** Increases with the difference from the official term. */
  penalty: number;
  /** Whether it contains "and" or "with", so that its concepts may be in different phrases. */
  compound: boolean;
  /** The concept after each "without", which distinguishes "with A without B" from "with B without A". */
  negated: Concept[] | undefined;
}

const NONESSENTIAL_TEXT =
  /\([^()]*\)|\[[^[\]]*\]|not (?:elsewhere classified|otherwise specified)|^maternal care for|nicht näher bezeichnet\w*/gi;
const UNSPECIFIED = /unspecified|not specified|unclassified/;
const RESIDUAL = /\b(?:[Oo]ther|(?<!not )[Ss]pecified)\b/;
/** The penalty for omitting one class of words. */
const OMISSION_PENALTY = 8;
const MAX_ALTERNATIVES = 8;

/**
 * Returns the concepts of `text` in order, including function words, and the start index of each comma-separated part.
 */
function parseTerm(text: string, concepts: Concepts): { words: Concept[]; parts: number[] } {
  const tokens = tokeniseText(text);
  const tokenConcepts = readWords(tokens, (word) => concepts.define(word));
  const words: Concept[] = [];
  const parts: number[] = [];
  for (let index = 0; index < tokenConcepts.length; index++) {
    if (tokens.gaps[index] >= Gap.comma) parts.push(words.length);
    if (index === 0 || tokenConcepts[index] !== tokenConcepts[index - 1]) words.push(tokenConcepts[index]);
  }
  return { words, parts };
}

/** Returns the concepts of `text` in order, excluding function words. */
export function getPhraseConcepts(text: string, concepts: Concepts): Concept[] {
  return parseTerm(text, concepts).words.filter(({ role }) => !(role & FUNCTION_WORD_ROLES));
}

function createVariant(words: Concept[], penalty: number): TermVariant {
  const variant: TermVariant = { concepts: [], penalty, compound: false, negated: undefined };
  let followsNegation = false;
  for (const word of words) {
    if (word.role & (WordRole.and | WordRole.with)) variant.compound = true;
    if (word.role & FUNCTION_WORD_ROLES) continue;
    if (followsNegation) (variant.negated ??= []).push(word);
    followsNegation = word.word === 'without';
    if (!variant.concepts.includes(word)) variant.concepts.push(word);
  }
  return variant;
}

export function createLiteralVariant(text: string, concepts: Concepts): TermVariant {
  return createVariant(parseTerm(text, concepts).words, 0);
}

/** In ICD, "and" means "and/or", so "bronchus and lung" expands to "bronchus" and "lung". */
function expandConjunctions(words: Concept[]): Concept[][] {
  const index = words.findIndex(
    ({ role }, position) =>
      role & WordRole.and &&
      position > 0 &&
      position < words.length - 1 &&
      !(words[position - 1].role & FUNCTION_WORD_ROLES),
  );
  if (index < 0) return [words];
  let next = index + 1;
  while (next < words.length - 1 && words[next].role & (WordRole.filler | WordRole.assumed)) next++;
  const branches = [words.toSpliced(index, next - index + 1), words.toSpliced(index - 1, 2)];
  return branches.flatMap(expandConjunctions).slice(0, MAX_ALTERNATIVES);
}

/**
 * Removes negated phrases, which a note may omit: "without coma", "not intractable". A site after "without foreign
 * body" is kept.
 */
function removeNegatedWords(words: Concept[], parts: number[], without: Concept): Concept[] {
  let isNegated = false;
  return words.filter((word, index) => {
    if (word === without) isNegated = index > 0;
    else if (word.role & WordRole.with || parts.includes(index) || words[index - 1]?.word === 'body') isNegated = false;
    return !isNegated;
  });
}

/** Removes a non-initial part such as ", unspecified organism", but keeps ", unspecified knee". */
function removeUnspecifiedParts(text: string, concepts: Concepts): string {
  const namesSite = (part: string): boolean =>
    part.split(' ').some((word) => concepts.define(word).role & WordRole.site);
  const shouldKeep = (part: string): boolean =>
    !UNSPECIFIED.test(part) || / (with|without|in) /.test(part) || namesSite(part);
  return text
    .split(', ')
    .filter((part, index) => index === 0 || shouldKeep(part))
    .join(', ');
}

/** Returns the variants of `term` that a note may use, with the most literal first. */
export function generateTermVariants(term: string, concepts: Concepts): TermVariant[] {
  let text = term.replace(NONESSENTIAL_TEXT, '');
  if (text.includes(', ') && UNSPECIFIED.test(text)) text = removeUnspecifiedParts(text, concepts);
  const { words, parts } = parseTerm(text, concepts);
  const without = concepts.define('without');
  // For equal concepts, the order is "asthma, unspecified", then "asthma", then "other asthma".
  const basePenalty = RESIDUAL.test(text) ? 3 * OMISSION_PENALTY : UNSPECIFIED.test(term) ? 0 : 1;
  const variants = [createVariant(words, basePenalty)];

  let reduced = words;
  let penalty = basePenalty;
  if (words.includes(without))
    variants.push(createVariant((reduced = removeNegatedWords(words, parts, without)), (penalty += OMISSION_PENALTY)));
  const roles = reduced.reduce((all, { role }) => all | role, 0);
  if (roles & WordRole.assumed) {
    reduced = reduced.filter(({ role }) => !(role & WordRole.assumed));
    variants.push(createVariant(reduced, (penalty += OMISSION_PENALTY)));
  }
  if (roles & WordRole.and)
    for (const branch of expandConjunctions(reduced))
      variants.push(createVariant(branch, penalty + 3 * OMISSION_PENALTY));
  return variants;
}
