// Finds the documents that share so much text that a split must keep them together, such as copy-forward notes.
// Text that very many documents share is a template: it tells a model nothing about any one of them, and is ignored.
import { EMPTY_BIN, mixBits, SKETCH_LENGTH } from '../../nlp/sketch.ts';
import type { DisjointSets } from './disjoint-sets.ts';

/** A trigram is rare if at most this many documents have it. */
const MAX_RARE_COUNT = 20;
/** Two documents are linked from this Jaccard similarity of their rare trigrams. */
const MIN_RARE_SIMILARITY = 0.2;
/** Or from this similarity of all their trigrams outside templates, since stock sentences are among those. */
const MIN_SIMILARITY = 0.5;
/** From this similarity on, documents are linked across patients, or else beyond the size limit of a group. */
const HIGH_SIMILARITY = 0.8;
/** Fewer matching bins than this may be one stock sentence. */
const MIN_MATCHING_BINS = 8;
/** Candidate pairs come from this many bins. A pair that qualifies matches in one of them almost surely. */
const CANDIDATE_BINS = 32;
/** Flags in a bin's value. `IGNORED` is set for an empty bin and for a trigram of a template. */
const IGNORED = 1;
const COMMON = 2;

export interface SketchedDocuments {
  /** `SKETCH_LENGTH` values for each document. `linkCopiedText` overwrites their low bits. */
  sketches: Int32Array;
  patients: readonly (string | null)[];
  /** The groups so far. `linkCopiedText` merges them. */
  groups: DisjointSets;
}

/** The most documents that can be copies of each other: a tenth of all, so that a group fits the default blind sample. */
function getGroupLimit(documentCount: number): number {
  return Math.min(300, Math.max(MAX_RARE_COUNT, Math.round(documentCount / 10)));
}

/** Calls `visit` for each document with a value in `bin`, with that value's slot in an open-addressing `table`. */
function forEachValue(
  sketches: Int32Array,
  bin: number,
  table: Int32Array,
  visit: (index: number, slot: number) => void,
): void {
  const mask = table.length - 1;
  table.fill(EMPTY_BIN);
  for (let index = 0, offset = bin; offset < sketches.length; index++, offset += SKETCH_LENGTH) {
    const value = sketches[offset];
    if (value & IGNORED) continue;
    let slot = mixBits(value) & mask;
    while (table[slot] !== value && table[slot] !== EMPTY_BIN) slot = (slot + 1) & mask;
    table[slot] = value;
    visit(index, slot);
  }
}

/** Flags each value by how many documents have it in the same bin: `IGNORED` above `limit`, else `COMMON` unless rare. */
function flagFrequentValues(sketches: Int32Array, table: Int32Array, limit: number): void {
  const counts = new Int32Array(table.length);
  const slots = new Int32Array(sketches.length / SKETCH_LENGTH);
  for (let bin = 0; bin < SKETCH_LENGTH; bin++) {
    counts.fill(0);
    slots.fill(-1);
    forEachValue(sketches, bin, table, (index, slot) => counts[(slots[index] = slot)]++);
    for (let index = 0; index < slots.length; index++) {
      const count = slots[index] < 0 ? 0 : counts[slots[index]];
      if (count > MAX_RARE_COUNT) sketches[index * SKETCH_LENGTH + bin] |= count > limit ? IGNORED : COMMON;
    }
  }
}

/**
 * The lower value of a bin is a random trigram of the two texts together, and is in both if the values are equal.
 * Trigrams with any of `skippedFlags` are left out.
 */
function estimateSimilarity(sketches: Int32Array, first: number, second: number, skippedFlags: number): number {
  let matching = 0;
  let compared = 0;
  for (let bin = 0; bin < SKETCH_LENGTH; bin++) {
    const one = sketches[first * SKETCH_LENGTH + bin];
    const other = sketches[second * SKETCH_LENGTH + bin];
    if (Math.min(one, other) & skippedFlags) continue;
    compared++;
    if (one === other) matching++;
  }
  return matching < MIN_MATCHING_BINS ? 0 : matching / compared;
}

/**
 * Merges the groups of near duplicates, and returns the pairs of indexes that it merged. Pairs that lie wholly before
 * `firstNewIndex` are not compared.
 */
export function linkCopiedText(
  { sketches, patients, groups }: SketchedDocuments,
  firstNewIndex = 0,
): [number, number][] {
  const limit = getGroupLimit(patients.length);
  const table = new Int32Array(2 ** Math.ceil(Math.log2(2 * patients.length + 1)));
  flagFrequentValues(sketches, table, limit);

  const links: [number, number][] = [];
  const comparePair = (first: number, second: number): void => {
    if (groups.findRoot(first) === groups.findRoot(second)) return;
    const similarity = estimateSimilarity(sketches, first, second, IGNORED);
    if (!similarity) return;
    if (
      similarity < MIN_SIMILARITY &&
      estimateSimilarity(sketches, first, second, IGNORED | COMMON) < MIN_RARE_SIMILARITY
    )
      return;
    // Each of these suggests a rare template. Without the checks, such links would chain most documents into one group.
    const isOverLimit = groups.getSize(first) + groups.getSize(second) > limit;
    const isAcrossPatients = patients[first] !== null && patients[second] !== null;
    if (similarity < HIGH_SIMILARITY ? isOverLimit || isAcrossPatients : isOverLimit && isAcrossPatients) return;
    groups.merge(first, second);
    links.push([first, second]);
  };

  const latestIndexes = new Int32Array(table.length);
  for (let bin = 0; bin < CANDIDATE_BINS; bin++) {
    latestIndexes.fill(-1);
    forEachValue(sketches, bin, table, (index, slot) => {
      if (index >= firstNewIndex && latestIndexes[slot] >= 0) comparePair(latestIndexes[slot], index);
      latestIndexes[slot] = index;
    });
  }
  return links;
}
