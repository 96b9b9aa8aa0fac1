import { distance } from 'fastest-levenshtein';
import { tokeniseText } from '../../nlp/tokens.ts';
import { type CodeEntry, isRange, type Terminology } from './terminology.ts';
import { loadVocabulary } from './vocabulary.ts';

/** A title, inclusion term or vocabulary name that shares words with a query. */
export interface NameCandidate {
  entry: CodeEntry;
  name: string;
  /** The IDF-weighted fraction of the query words that the name contains. */
  coverage: number;
  /** The fraction of the name's words that the query contains. */
  precision: number;
}

/** Words that queries usually omit. They do not count towards a name's length. */
const STOP_WORDS = new Set(['unspecified', 'nos', 'of', 'the', 'and', 'or', 'in', 'to', 'site', 'organism']);
const WEIGHT = { exact: 1, synonym: 0.95, prefix: 0.78, misspelt: 0.8 };

/** An inverted index from words to the names of one release. */
export class NameIndex {
  readonly #names: { entry: CodeEntry; name: string; length: number }[] = [];
  readonly #postings = new Map<string, number[]>();
  readonly #synonyms = new Map<string, string[]>();
  readonly #words: string[];

  constructor(terminology: Terminology) {
    const { names, synonyms } = loadVocabulary();
    for (const entry of terminology.entries.filter((other) => !isRange(other))) {
      for (const name of [entry.title, ...(entry.terms ?? []), ...(entry.notes?.includes ?? [])])
        this.#addName(entry, name);
    }
    for (const { code, text } of terminology.index) this.#addName(terminology.get(code), text);
    for (const { head, items } of names) for (const name of items) this.#addName(terminology.get(head), name);
    for (const { head, items } of synonyms)
      for (const word of [head, ...items]) this.#synonyms.set(word, [head, ...items]);
    this.#words = [...this.#postings.keys()];
  }

  #addName(entry: CodeEntry | undefined, name: string): void {
    if (!entry) return;
    const { words } = tokeniseText(name);
    const required = name.includes('(') ? tokeniseText(name.replace(/\([^)]*\)/g, '')).words : words;
    const id = this.#names.push({ entry, name, length: required.filter((word) => !STOP_WORDS.has(word)).length }) - 1;
    for (const word of words) {
      const ids = this.#postings.get(word);
      if (!ids) this.#postings.set(word, [id]);
      else if (ids.at(-1) !== id) ids.push(id);
    }
  }

  /**
   * Returns the indexed words that `queryWord` may mean, with weights. Typos are considered only if it is a prefix of
   * no word.
   */
  #expandQueryWord(queryWord: string): Map<string, number> {
    const expansions = new Map<string, number>();
    for (const word of queryWord.length > 2 ? this.#words : []) {
      // Weight completions by frequency: "pneu" is more likely "pneumonia" than "pneumocystosis".
      if (word.startsWith(queryWord))
        expansions.set(word, WEIGHT.prefix + Math.log10(this.#postings.get(word)!.length) / 25);
    }
    if (expansions.size === 0 && queryWord.length > 3) {
      const maxEdits = queryWord.length > 5 ? 2 : 1;
      for (const word of this.#words) {
        const edits = Math.abs(word.length - queryWord.length) > maxEdits ? Infinity : distance(word, queryWord);
        if (edits <= maxEdits) expansions.set(word, WEIGHT.misspelt - edits / 20);
      }
    }
    for (const word of this.#synonyms.get(queryWord) ?? []) expansions.set(word, WEIGHT.synonym);
    if (queryWord.endsWith('s')) expansions.set(queryWord.slice(0, -1), WEIGHT.synonym);
    return expansions.set(queryWord, WEIGHT.exact);
  }

  /** Returns up to `limit` entries that best match `words`, each with its best-matching name. */
  findCandidates(words: string[], limit: number): NameCandidate[] {
    const scores = new Float32Array(this.#names.length);
    const matchCounts = new Uint8Array(this.#names.length);
    const contentWords = words.filter((word) => !STOP_WORDS.has(word));
    let total = 0;
    for (const queryWord of new Set(contentWords.length > 0 ? contentWords : words)) {
      const weights = new Map<number, number>();
      for (const [word, weight] of this.#expandQueryWord(queryWord)) {
        for (const id of this.#postings.get(word) ?? []) if (weight > (weights.get(id) ?? 0)) weights.set(id, weight);
      }
      const idf = weights.size > 0 ? Math.log(1 + this.#names.length / weights.size) : 1;
      total += idf;
      for (const [id, weight] of weights) {
        scores[id] += weight * idf;
        matchCounts[id]++;
      }
    }

    const minScore = 0.6 * scores.reduce((best, score) => Math.max(best, score), 0);
    const candidates: NameCandidate[] = [];
    this.#names.forEach(({ entry, name, length }, id) => {
      if (scores[id] <= minScore) return;
      candidates.push({ entry, name, coverage: scores[id] / total, precision: Math.min(1, matchCounts[id] / length) });
    });
    const best = new Map<CodeEntry, NameCandidate>();
    for (const candidate of candidates.sort((a, b) => scoreNameMatch(b) - scoreNameMatch(a))) {
      if (best.size === limit) break;
      if (!best.has(candidate.entry)) best.set(candidate.entry, candidate);
    }
    return [...best.values()];
  }
}

/** Returns a score in [0, 1]. */
export function scoreNameMatch({ coverage, precision }: NameCandidate): number {
  return coverage * (0.82 + 0.18 * precision);
}
