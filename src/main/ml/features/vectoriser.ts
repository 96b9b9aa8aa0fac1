import type { Span } from '../../../shared/suggestion.ts';
import { ensureCapacity, type SparseMatrix, SparseMatrixBuilder } from '../sparse.ts';
import { type TermOptions, TermReader } from './term-reader.ts';
import { TermVocabulary } from './vocabulary.ts';

export type { TermOptions };

/** The extra weight of `lead` decays linearly to 0 over this many characters. */
const LEAD_LENGTH = 200;

export interface WeightOptions {
  /** Counts become 1 + ln(count). */
  sublinear: boolean;
  /** The minimum document frequency of a term. */
  minDocuments: number;
  /** The maximum number of terms. Those of highest document frequency are kept. */
  maxTerms?: number;
  /** Above 1, rare terms weigh more than in plain TF-IDF. */
  idfPower?: number;
}

/** The term counts of a corpus, which several weightings can share. */
export interface TermCounts extends TermOptions {
  counts: SparseMatrix;
  getTerm(column: number): string;
}

/** A fitted vectoriser as plain data: one term and one weight for each column. */
export interface VectoriserData extends TermOptions {
  sublinear: boolean;
  terms: string[];
  idf: number[];
}

export interface Vectoriser {
  transform(texts: Iterable<string>): SparseMatrix;
  /** Returns the span and column of every occurrence of a vocabulary term in `text`. */
  locateTerms(text: string): (Span & { column: number })[];
}

/** Counts terms one text at a time, so that a caller can yield between texts. */
export class TermCounter {
  readonly #rows = new SparseMatrixBuilder();
  readonly #options: TermOptions;
  readonly #vocabulary: TermVocabulary;
  readonly #reader: TermReader;
  #termCounts = new Float32Array(1024);

  constructor(options: TermOptions, vocabulary = new TermVocabulary(), reader?: TermReader) {
    this.#options = options;
    this.#vocabulary = vocabulary;
    this.#reader = reader ?? new TermReader(vocabulary, options);
  }

  add(text: string): void {
    this.#reader.read(text);
    const { ids, starts, count } = this.#reader;
    const { lead = 0 } = this.#options;
    const termCounts = (this.#termCounts = ensureCapacity(this.#termCounts, this.#vocabulary.size));
    for (let index = 0; index < count; index++) termCounts[ids[index]]++;
    for (let index = 0; lead && index < count && starts[index] < LEAD_LENGTH; index++) {
      termCounts[ids[index]] += lead * (1 - starts[index] / LEAD_LENGTH);
    }
    for (let index = 0; index < count; index++) {
      if (termCounts[ids[index]]) this.#rows.push(ids[index], termCounts[ids[index]]);
      termCounts[ids[index]] = 0;
    }
    this.#rows.endRow();
  }

  /** The counts of the texts added since the last call. */
  take(): TermCounts {
    const vocabulary = this.#vocabulary;
    return { ...this.#options, counts: this.#rows.build(vocabulary.size), getTerm: (id) => vocabulary.getTerm(id) };
  }
}

export function countTerms(texts: Iterable<string>, options: TermOptions): TermCounts {
  const counter = new TermCounter(options);
  for (const text of texts) counter.add(text);
  return counter.take();
}

/** Weights that are fitted on some rows of a `TermCounts`, and apply to any of its rows. */
export interface Weighting {
  /** Returns the TF-IDF matrix of `rows` (default: all). */
  transformRows(rows?: ArrayLike<number>): SparseMatrix;
  /** Returns the data from which `openVectoriser` applies the same weights to new texts. */
  getData(): VectoriserData;
}

/** Fits smoothed inverse document frequencies, as in scikit-learn, on `rows` (default: all). */
export function fitWeighting(terms: TermCounts, options: WeightOptions, rows?: ArrayLike<number>): Weighting {
  const { counts, preparation, ngrams, affixes, lead } = terms;
  const { sublinear, minDocuments, maxTerms = Infinity, idfPower = 1 } = options;
  const documentCount = rows?.length ?? counts.rows;
  const frequencies = new Int32Array(counts.columns);
  for (let position = 0; position < documentCount; position++) {
    const row = rows ? rows[position] : position;
    for (let index = counts.starts[row]; index < counts.starts[row + 1]; index++) frequencies[counts.indices[index]]++;
  }

  let keptIds: number[] = [];
  for (let id = 0; id < counts.columns; id++) if (frequencies[id] >= Math.max(1, minDocuments)) keptIds.push(id);
  if (keptIds.length > maxTerms) keptIds = keptIds.sort((a, b) => frequencies[b] - frequencies[a]).slice(0, maxTerms);
  const columnById = new Int32Array(counts.columns).fill(-1);
  keptIds.forEach((id, column) => (columnById[id] = column));
  const idf = keptIds.map((id) =>
    preparation.tfidf ? (Math.log((1 + documentCount) / (1 + frequencies[id])) + 1) ** idfPower : 1,
  );

  return {
    transformRows: (selectedRows) => applyWeights(counts, columnById, { preparation, sublinear, idf }, selectedRows),
    getData: () => ({ preparation, ngrams, affixes, lead, sublinear, terms: keptIds.map(terms.getTerm), idf }),
  };
}

export function openVectoriser(data: VectoriserData): Vectoriser {
  const vocabulary = new TermVocabulary();
  const ids = data.terms.map((term) => vocabulary.getTermId(term));
  vocabulary.isFrozen = true;
  const columnById = new Int32Array(vocabulary.size).fill(-1);
  ids.forEach((id, column) => (columnById[id] = column));
  const reader = new TermReader(vocabulary, data);
  const counter = new TermCounter(data, vocabulary, reader);

  return {
    transform(texts) {
      for (const text of texts) counter.add(text);
      return applyWeights(counter.take().counts, columnById, data);
    },
    locateTerms(text) {
      reader.read(text);
      return Array.from({ length: reader.count }, (_, index) => ({
        column: columnById[reader.ids[index]],
        start: reader.starts[index],
        end: reader.ends[index],
      })).filter(({ column }) => column >= 0);
    },
  };
}

function applyWeights(
  counts: SparseMatrix,
  columnById: Int32Array,
  { preparation, sublinear, idf }: Pick<VectoriserData, 'preparation' | 'sublinear' | 'idf'>,
  selectedRows?: ArrayLike<number>,
): SparseMatrix {
  const rows = selectedRows?.length ?? counts.rows;
  let maxEntries = 0;
  for (let position = 0; position < rows; position++) {
    const row = selectedRows ? selectedRows[position] : position;
    maxEntries += counts.starts[row + 1] - counts.starts[row];
  }
  const starts = new Int32Array(rows + 1);
  const indices = new Int32Array(maxEntries);
  const values = new Float32Array(maxEntries);
  let size = 0;
  for (let position = 0; position < rows; position++) {
    const row = selectedRows ? selectedRows[position] : position;
    let sumOfSquares = 0;
    for (let index = counts.starts[row], end = counts.starts[row + 1]; index < end; index++) {
      const column = columnById[counts.indices[index]];
      if (column < 0) continue;
      const count = counts.values[index];
      const value = (sublinear && count > 1 ? 1 + Math.log(count) : count) * idf[column];
      indices[size] = column;
      values[size++] = value;
      sumOfSquares += value * value;
    }
    const scale = 1 / Math.sqrt(sumOfSquares);
    if (preparation.l2Norm) for (let index = starts[position]; index < size; index++) values[index] *= scale;
    starts[position + 1] = size;
  }
  return { rows, columns: idf.length, starts, indices: indices.subarray(0, size), values: values.subarray(0, size) };
}
