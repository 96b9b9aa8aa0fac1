import { type AgreementCoefficients, computeCoefficients, type AnswerPatterns } from './agreement-coefficients.ts';
import { createSimilarity, type Similarity, MasiSimilarity, nominalSimilarity } from './agreement-similarity.ts';
import { finishList, type PackedLists, createPackedLists } from './agreement-lists.ts';

export type { AgreementCoefficients };

/** One document's label ids, by annotator: empty for "none of these", and nullish for no answer. */
export type Ratings = readonly (readonly string[] | null | undefined)[];

export interface Agreement {
  overall: AgreementCoefficients;
  /** For each pair of annotators with a common document. `first` and `second` are indexes into `Ratings`. */
  pairs: (AgreementCoefficients & { first: number; second: number })[];
  /** On whether the label applies, commonest first. `uses` counts the answers that gave it. */
  labels: (AgreementCoefficients & { label: string; uses: number })[];
}

/** One pattern for each document. `annotators` is parallel to `items`. */
interface RatedPatterns extends AnswerPatterns {
  annotators: number[];
}

/** Up to this many distinct answers, a pair's documents are counted in a table instead of listed. */
const MAX_TABULATED_ANSWERS = 64;

const createPatterns = (): AnswerPatterns => ({ ...createPackedLists(), counts: [] });

/**
 * Agreement on the documents that have two or more answers. `measureDistance` compares two answers, from 0 to 1.
 * Without it they are compared by MASI, so overlapping sets agree in part, and single labels by equality.
 */
export function computeAgreement(
  documents: Iterable<Ratings>,
  measureDistance?: (first: string[], second: string[]) => number,
): Agreement {
  const answers = new AnswerIndex();
  const rated: RatedPatterns = { ...createPatterns(), annotators: [] };
  for (const ratings of documents) addDocument(rated, ratings, answers);

  const { sets } = answers;
  const labels = [...answers.labels.keys()];
  const categoryCount = sets.starts.length - 1;
  const getNames = (set: number): string[] =>
    sets.items.slice(sets.starts[set], sets.starts[set + 1]).map((label) => labels[label]);
  const similarity = measureDistance
    ? createSimilarity((first, second) => 1 - measureDistance(getNames(first), getNames(second)))
    : answers.maxSetSize > 1
      ? new MasiSimilarity(sets, labels.length)
      : nominalSimilarity;
  const pairs = computePairAgreement(rated, categoryCount, similarity);
  const hasTwoAnnotators = pairs.length === 1;
  return {
    overall: computeCoefficients(rated, categoryCount, similarity, hasTwoAnnotators),
    pairs,
    labels: computeLabelAgreement(rated, sets, labels, hasTwoAnnotators).sort(
      (a, b) => b.uses - a.uses || a.label.localeCompare(b.label),
    ),
  };
}

function addDocument(rated: RatedPatterns, ratings: Ratings, answers: AnswerIndex): void {
  let answerCount = 0;
  for (let annotator = 0; annotator < ratings.length; annotator++) if (ratings[annotator]) answerCount++;
  if (answerCount < 2) return;
  for (let annotator = 0; annotator < ratings.length; annotator++) {
    if (!ratings[annotator]) continue;
    rated.annotators.push(annotator);
    rated.items.push(answers.getOrAddIndex(ratings[annotator]!));
  }
  rated.counts[finishList(rated)] = 1;
}

/** Assigns indexes to labels and to distinct label sets. */
class AnswerIndex {
  readonly labels = new Map<string, number>();
  readonly sets = createPackedLists();
  maxSetSize = 0;
  readonly #byHash = new Map<number, number>();
  /** By label, the `#generation` of the last answer that contained it. */
  readonly #marks: number[] = [];
  readonly #members: number[] = [];
  #generation = 0;

  /** A hash that ignores order is much cheaper than sorting and joining each answer. */
  getOrAddIndex(names: readonly string[]): number {
    const { labels, sets } = this;
    const generation = ++this.#generation;
    let hash = 0;
    for (let index = 0; index < names.length; index++) {
      const label = labels.getOrInsert(names[index], labels.size);
      const mixed = Math.imul(label + 1, 0x9e3779b1);
      hash = (hash + Math.imul(mixed ^ (mixed >>> 15), 0x735a2d97)) & 0x3fffffff;
      this.#marks[label] = generation;
      this.#members[index] = label;
    }
    for (let setIndex; (setIndex = this.#byHash.get(hash)) !== undefined; hash++) {
      let index = sets.starts[setIndex];
      while (index < sets.starts[setIndex + 1] && this.#marks[sets.items[index]] === generation) index++;
      if (index === sets.starts[setIndex + 1] && index - sets.starts[setIndex] === names.length) return setIndex;
    }
    for (let index = 0; index < names.length; index++) sets.items.push(this.#members[index]);
    this.maxSetSize = Math.max(this.maxSetSize, names.length);
    return this.#byHash.set(hash, finishList(sets)).size - 1;
  }
}

function computePairAgreement(
  { starts, items, annotators, counts }: RatedPatterns,
  categoryCount: number,
  similarity: Similarity,
): Agreement['pairs'] {
  // Indexed by first annotator, then second. `patternIndexes` maps a pair of answers to its pattern.
  const shared: { patterns: AnswerPatterns; patternIndexes: Int32Array | null }[][] = [];
  for (let document = 0; document < counts.length; document++) {
    for (let b = starts[document] + 1; b < starts[document + 1]; b++) {
      for (let a = starts[document]; a < b; a++) {
        const { patterns, patternIndexes } = ((shared[annotators[a]] ??= [])[annotators[b]] ??= {
          patterns: createPatterns(),
          patternIndexes:
            categoryCount <= MAX_TABULATED_ANSWERS ? new Int32Array(categoryCount * categoryCount).fill(-1) : null,
        });
        const key = items[a] * categoryCount + items[b];
        if (patternIndexes && patternIndexes[key] >= 0) {
          patterns.counts[patternIndexes[key]]++;
          continue;
        }
        if (patternIndexes) patternIndexes[key] = patterns.counts.length;
        patterns.items.push(items[a], items[b]);
        patterns.counts[finishList(patterns)] = 1;
      }
    }
  }
  return shared.flatMap((partners, first) =>
    partners.flatMap(({ patterns }, second) => ({
      first,
      second,
      ...computeCoefficients(patterns, categoryCount, similarity, true),
    })),
  );
}

/** For one label, all that matters of a document is how many answered, how many gave it, and whether the first did. */
function computeLabelAgreement(
  rated: RatedPatterns,
  sets: PackedLists,
  labels: string[],
  hasTwoAnnotators: boolean,
): Agreement['labels'] {
  const countsBySize = countLabelMarks(rated, sets, labels.length);
  return labels.map((label, labelIndex) => {
    const patterns = createPatterns();
    let uses = 0;
    countsBySize.forEach(({ documents, byMark }, size) => {
      const markCounts = byMark.subarray(labelIndex * countMarks(size), (labelIndex + 1) * countMarks(size));
      markCounts[0] = documents - markCounts.reduce((sum, count) => sum + count);
      markCounts.forEach((count, mark) => {
        if (!count) return;
        const answerCount = mark >> 1;
        uses += count * answerCount;
        for (let position = 0; position < size; position++)
          patterns.items.push(Number(mark & 1 ? position < answerCount : position >= size - answerCount));
        patterns.counts[finishList(patterns)] = count;
      });
    });
    return { label, uses, ...computeCoefficients(patterns, 2, nominalSimilarity, hasTwoAnnotators) };
  });
}

/** A label's mark on a document is twice the number who gave it, and one more if the first did. */
const countMarks = (answers: number): number => 2 * answers + 2;

/** For the documents with each number of answers: how many there are, and how many have each mark of each label. */
function countLabelMarks(
  { starts, items, counts }: RatedPatterns,
  sets: PackedLists,
  labelCount: number,
): { documents: number; byMark: Int32Array }[] {
  const countsBySize: ReturnType<typeof countLabelMarks> = [];
  const marks = new Int32Array(labelCount);
  const marked = new Int32Array(labelCount);
  for (let document = 0; document < counts.length; document++) {
    const size = starts[document + 1] - starts[document];
    const markCounts = (countsBySize[size] ??= { documents: 0, byMark: new Int32Array(labelCount * countMarks(size)) });
    markCounts.documents++;
    let used = 0;
    for (let answer = starts[document]; answer < starts[document + 1]; answer++) {
      for (let index = sets.starts[items[answer]]; index < sets.starts[items[answer] + 1]; index++) {
        const label = sets.items[index];
        if (!marks[label]) marked[used++] = label;
        marks[label] += answer === starts[document] ? 3 : 2;
      }
    }
    while (used) {
      const label = marked[--used];
      markCounts.byMark[label * countMarks(size) + marks[label]]++;
      marks[label] = 0;
    }
  }
  return countsBySize;
}
