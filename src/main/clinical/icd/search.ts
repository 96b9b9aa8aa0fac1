import Fuse from 'fuse.js';
import { tokeniseText } from '../../nlp/tokens.ts';
import { type CodeSummary, summariseCode } from './browse.ts';
import { createMatcher } from './matcher.ts';
import { scoreNameMatch, NameIndex } from './name-index.ts';
import { type CodeEntry, isRange, normaliseCode, type Terminology } from './terminology.ts';
import { loadVocabulary } from './vocabulary.ts';

export interface SearchHit extends CodeSummary {
  /** The inclusion term or vocabulary name that matched, if the title did not. */
  term?: string;
  /** In [0, 1]. */
  score: number;
}

const MAX_CANDIDATES = 50;
const MAX_QUERY_WORDS = 12;
/** The maximum pattern length that Fuse.js searches in one pass. */
const MAX_FUSE_PATTERN_LENGTH = 32;

const indexes = new WeakMap<Terminology, NameIndex>();
let abbreviations: Map<string, string[]> | undefined;

function createHit(entry: CodeEntry, score: number, name = entry.title): SearchHit {
  return { ...summariseCode(entry), ...(name !== entry.title && { term: name }), score };
}

function searchByCode(query: string, terminology: Terminology, limit: number): SearchHit[] {
  const block = terminology.get(query.trim().toUpperCase());
  if (block && isRange(block)) return [createHit(block, 1), ...block.children.map((entry) => createHit(entry, 0.99))];
  const input = normaliseCode(query.replace(/[.\s]|-$/g, ''));
  if (!/^([A-Z]\d|QA\d)[\w.]*$/.test(input)) return [];
  const listed = terminology.entries.filter((entry) => entry.code.startsWith(input) && !isRange(entry));
  // If the query continues past a stem, as in W19.XX, only its 7th-character codes can match.
  const stem = terminology.get(input.slice(0, 7).replace(/\.?X+$/, ''));
  const completions = stem
    ? terminology.listSeventhCharacterCodes(stem).filter(({ code }) => code.startsWith(input))
    : [];
  return [...listed, ...completions].slice(0, limit).map((entry) => createHit(entry, entry.code === input ? 1 : 0.99));
}

/**
 * Returns the words of `query`, preceded by a variant with expanded abbreviations and American spellings if that
 * differs.
 */
function expandQuery(query: string): string[][] {
  abbreviations ??= new Map(
    loadVocabulary().abbreviations.flatMap(({ head, items }) =>
      items.map((item) => [item.toLowerCase(), tokeniseText(head).words] as const),
    ),
  );
  const input = tokeniseText(query).words.slice(0, MAX_QUERY_WORDS);
  const americanise = (word: string): string =>
    loadVocabulary().spellings.reduce(
      (expanded, { head, items }) => items.reduce((result, part) => result.replace(part, head), expanded),
      word,
    );
  const expanded = input.flatMap((word) => abbreviations!.get(word) ?? americanise(word));
  return expanded.join() === input.join() ? [input] : [expanded, input];
}

function searchByWords(words: string[], index: NameIndex): SearchHit[] {
  const candidates = index.findCandidates(words, MAX_CANDIDATES);
  const fuse = new Fuse(candidates, {
    keys: ['name'],
    includeScore: true,
    ignoreLocation: true,
    ignoreDiacritics: true,
    threshold: 1,
  });
  return fuse
    .search(words.join(' ').slice(0, MAX_FUSE_PATTERN_LENGTH))
    .map(({ item, score = 1 }) =>
      createHit(
        item.entry,
        0.88 * scoreNameMatch(item) + 0.08 * (1 - score) + (item.entry.billable ? 0.01 : 0),
        item.name,
      ),
    );
}

const getSiblings = ({ parent }: CodeEntry): readonly CodeEntry[] =>
  parent && !isRange(parent) ? parent.children : [];

/**
 * Returns the matcher's code for the whole query, which resolves defaults such as "unspecified", and that code's
 * siblings.
 */
function searchByMatcher(query: string, terminology: Terminology): SearchHit[] {
  return createMatcher(terminology, { similarity: 0.8 })
    .match(query)
    .filter(({ start, end }) => end - start > 0.7 * query.length)
    .flatMap(({ code }) => terminology.get(code) ?? [])
    .flatMap((entry) => [createHit(entry, 0.98), ...getSiblings(entry).map((other) => createHit(other, 0.7))]);
}

/**
 * Finds codes by words (tolerating typos), abbreviation or code prefix. Returns up to `limit` hits by descending score.
 */
export function searchCodes(terminology: Terminology, query: string, limit: number): SearchHit[] {
  if (!indexes.has(terminology)) indexes.set(terminology, new NameIndex(terminology));
  const hits = [
    ...searchByCode(query, terminology, limit),
    ...searchByMatcher(query.trim(), terminology),
    ...expandQuery(query).flatMap((words) => searchByWords(words, indexes.get(terminology)!)),
  ].sort((a, b) => b.score - a.score);
  const topHits = hits.filter(({ score }) => score > 0.6 * hits[0].score);
  return [...Map.groupBy(topHits, ({ code }) => code).values()].slice(0, limit).map(([best]) => best);
}
