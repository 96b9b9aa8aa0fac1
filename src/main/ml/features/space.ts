import type { Preparation } from '../../../shared/preparation.ts';
import type { Span } from '../../../shared/suggestion.ts';
import { type SparseMatrix, SparseMatrixBuilder } from '../sparse.ts';
import { fitProjection, type Projection } from './lsa.ts';
import { fitWeighting, openVectoriser, TermCounter, type Vectoriser, type VectoriserData } from './vectoriser.ts';
import { computeDotProduct, type SparseVector, multiplyWeights, rescaleVector, splitSparseRows } from './weights.ts';

export interface FeatureInput {
  text: string;
  vector?: Float32Array;
}

/** A feature vector's columns are, in order: bias, document length, text topics, encoder topics, terms. */
export const BIAS_COLUMN = 0;
export const LENGTH_COLUMN = 1;
const FIRST_TOPIC_COLUMN = 2;

/** The value of the bias feature, and of the length feature at one standard deviation above the mean. */
export const BIAS_VALUE = 0.25;
export const LENGTH_SCALE = 0.05;

export interface FeatureSpaceConfig {
  ngrams: 1 | 2;
  idfPower: number;
  /** The L2 norm of each block of topics. The block of terms has norm 1. */
  topics: number;
  vectorTopics: number;
}

const TERM_OPTIONS = { affixes: true, lead: 3 };
const MAX_TERMS = 40_000;
const TOPIC_OPTIONS = { size: 40, decay: 32 };
const VECTOR_TOPIC_OPTIONS = { size: 64, decay: 64 };
const CHARACTERS_PER_YIELD = 300_000;
const MAX_VECTORS = 4000;

export interface FeatureSpaceData {
  recipe: FeatureSpaceConfig;
  vectoriser: VectoriserData;
  topics: Projection;
  vectorTopics: Projection | null;
  /** The mean and standard deviation of the logarithm of a document's term count. */
  sizes: { mean: number; spread: number };
}

/** Fits a feature space to unlabelled `documents`. Also returns their feature matrix. */
export function* fitFeatureSpace(
  documents: Iterable<FeatureInput>,
  preparation: Preparation,
  config: FeatureSpaceConfig,
): Generator<void, { data: FeatureSpaceData; matrix: SparseMatrix }> {
  const { ngrams, idfPower } = config;
  // The learner's constants assume rows of unit length.
  const counter = new TermCounter({ preparation: { ...preparation, l2Norm: true }, ngrams, ...TERM_OPTIONS });
  const vectors: Float32Array[] = [];
  let characterCount = 0;
  for (const { text, vector } of documents) {
    counter.add(text);
    if (vector) vectors.push(vector);
    characterCount += text.length;
    if (characterCount < CHARACTERS_PER_YIELD) continue;
    characterCount = 0;
    yield;
  }
  const counts = counter.take();
  const weighting = fitWeighting(counts, {
    sublinear: true,
    maxTerms: MAX_TERMS,
    idfPower,
    minDocuments: counts.counts.rows < 100 ? 1 : 2,
  });
  yield;
  const vectoriser = weighting.getData();
  const rows = splitSparseRows(weighting.transformRows());
  yield;

  const logLengths = rows.map(computeLogLength);
  const mean = logLengths.reduce((sum, logLength) => sum + logLength, 0) / logLengths.length;
  const deviation = Math.max(
    0.3,
    Math.sqrt(logLengths.reduce((sum, logLength) => sum + (logLength - mean) ** 2, 0) / logLengths.length),
  );
  const topics = yield* fitProjection(rows, vectoriser.terms.length, TOPIC_OPTIONS);
  const stride = Math.ceil(vectors.length / MAX_VECTORS);
  const sampledVectors = vectors.filter((_, index) => index % stride === 0).map(toSparseVector);
  const vectorTopics = vectors.length
    ? yield* fitProjection(sampledVectors, vectors[0].length, VECTOR_TOPIC_OPTIONS)
    : null;

  const data = { recipe: config, vectoriser, topics, vectorTopics, sizes: { mean, spread: deviation } };
  const space = new FeatureSpace(data);
  const matrix = new SparseMatrixBuilder();
  for (const [row, terms] of rows.entries()) {
    const { indices, values } = space.buildFeatures(terms, vectors[row]);
    for (let index = 0; index < indices.length; index++) matrix.push(indices[index], values[index]);
    matrix.endRow();
    if (row % 1000 === 0) yield;
  }
  return { data, matrix: matrix.build(space.columns) };
}

function computeLogLength(terms: SparseVector): number {
  return Math.log(1 + terms.indices.length);
}

function toSparseVector(values: Float32Array): SparseVector {
  return { indices: new Int32Array(values.length).map((_, index) => index), values };
}

/** Writes the projection of `row`, scaled to the norm `length`, to `output`. Returns the scale factor. */
function projectRow(
  row: SparseVector,
  { axes, centre }: Projection,
  length: number,
  output: Float32Array,
  centred = true,
): number {
  multiplyWeights(row, axes, output);
  if (centred) for (let axis = 0; axis < centre.length; axis++) output[axis] -= centre[axis];
  return rescaleVector(output, row.indices.length ? length : 0);
}

/** Turns any document into the fast learner's features. */
export class FeatureSpace {
  readonly columns: number;
  readonly firstTermColumn: number;
  readonly #data: FeatureSpaceData;
  #vectoriser?: Vectoriser;

  constructor(data: FeatureSpaceData) {
    this.#data = data;
    this.firstTermColumn = FIRST_TOPIC_COLUMN + data.topics.axes.width + (data.vectorTopics?.axes.width ?? 0);
    this.columns = this.firstTermColumn + data.vectoriser.terms.length;
  }

  get #openedVectoriser(): Vectoriser {
    return (this.#vectoriser ??= openVectoriser(this.#data.vectoriser));
  }

  features({ text, vector }: FeatureInput): SparseVector {
    return this.buildFeatures(this.#openedVectoriser.transform([text]), vector);
  }

  /** Returns the direction of a short `text`, such as a label's name: uncentred, with zero bias and length features. */
  computeDirection(text: string): SparseVector {
    const terms = this.#openedVectoriser.transform([text]);
    const features = this.buildFeatures(terms);
    features.values[BIAS_COLUMN] = features.values[LENGTH_COLUMN] = 0;
    projectRow(terms, this.#data.topics, this.#data.recipe.topics, this.#getTextTopics(features), false);
    return features;
  }

  /** Prepends the bias, length and topic features to the TF-IDF row `terms`. */
  buildFeatures(terms: SparseVector, vector?: Float32Array): SparseVector {
    const { firstTermColumn } = this;
    const { topics, vectorTopics, sizes } = this.#data;
    const indices = new Int32Array(firstTermColumn + terms.indices.length);
    const values = new Float32Array(indices.length);
    for (let index = 0; index < indices.length; index++) {
      indices[index] = index < firstTermColumn ? index : firstTermColumn + terms.indices[index - firstTermColumn];
    }
    values.set(terms.values, firstTermColumn);
    values[BIAS_COLUMN] = BIAS_VALUE;
    values[LENGTH_COLUMN] =
      LENGTH_SCALE * Math.max(-3, Math.min(3, (computeLogLength(terms) - sizes.mean) / sizes.spread));
    projectRow(terms, topics, this.#data.recipe.topics, this.#getTextTopics({ indices, values }));
    if (vector && vectorTopics) {
      const output = values.subarray(FIRST_TOPIC_COLUMN + topics.axes.width, firstTermColumn);
      projectRow(toSparseVector(vector), vectorTopics, this.#data.recipe.vectorTopics, output);
    }
    return { indices, values };
  }

  /** Returns the topic features, which are used for document similarity. */
  topics(features: SparseVector): Float32Array {
    return features.values.subarray(FIRST_TOPIC_COLUMN, this.firstTermColumn);
  }

  #getTextTopics(features: SparseVector): Float32Array {
    return features.values.subarray(FIRST_TOPIC_COLUMN, FIRST_TOPIC_COLUMN + this.#data.topics.axes.width);
  }

  /**
   * Returns each term occurrence in `text` with its contribution to a linear score, directly and through the topics.
   */
  computeContributions(text: string, getWeight: (column: number) => number): (Span & { contribution: number })[] {
    const { topics } = this.#data;
    const { width } = topics.axes;
    const terms = this.#openedVectoriser.transform([text]);
    const factor = projectRow(terms, topics, this.#data.recipe.topics, new Float32Array(width));
    const topicWeights = new Float32Array(width).map((_, axis) => factor * getWeight(FIRST_TOPIC_COLUMN + axis));
    const valueByColumn = new Map(Array.from(terms.indices, (column, index) => [column, terms.values[index]]));
    const spansByColumn = Map.groupBy(this.#openedVectoriser.locateTerms(text), ({ column }) => column);
    return [...spansByColumn].flatMap(([column, spans]) => {
      const axes = topics.axes.values.subarray(column * width, (column + 1) * width);
      const contribution =
        valueByColumn.get(column)! * (getWeight(this.firstTermColumn + column) + computeDotProduct(axes, topicWeights));
      return spans.map(({ start, end }) => ({ start, end, contribution: contribution / spans.length }));
    });
  }
}
