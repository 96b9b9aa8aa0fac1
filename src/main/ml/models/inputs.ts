import { fitWeighting, type VectoriserData } from '../features/vectoriser.ts';
import { countClassSizes, type Targets } from '../learners/learner.ts';
import type { SparseMatrix } from '../sparse.ts';
import { type Corpus, buildTargets } from './corpus.ts';
import type { FeatureConfig } from './model-config.ts';

/** A learner's training matrix and targets. */
export interface TrainingInputs {
  x: SparseMatrix;
  targets: Targets;
  /** Applies the same weights to other `rows` of the corpus. */
  transformRows(rows: number[]): SparseMatrix;
  getVectoriserData(): VectoriserData;
}

/** Below this size, terms that occur in only one document are kept. */
const LARGE_CORPUS_ROWS = 500;
const MAX_TERMS = 100_000;
/**
 * Smoothing: the pseudo-count of documents with the prior class distribution, which shrinks the score of rare terms.
 */
const PRIOR_DOCUMENTS = 20;
const MIN_DIVERGENCE = 1e-3;

/** For each column, the Kullback-Leibler divergence of its documents' class distribution from the prior. */
function computeDivergences({ rows, columns, starts, indices }: SparseMatrix, targets: Targets): Float64Array {
  const { classes, labels } = targets;
  const documentCounts = new Int32Array(columns);
  const jointCounts = new Int32Array(columns * classes);
  for (const column of indices) documentCounts[column]++;
  for (let row = 0; row < rows; row++) {
    for (const label of labels[row]) {
      for (let index = starts[row], end = starts[row + 1]; index < end; index++)
        jointCounts[indices[index] * classes + label]++;
    }
  }
  const sizes = countClassSizes(targets);
  return new Float64Array(columns).map((_, column) => {
    let divergence = MIN_DIVERGENCE;
    for (let label = 0; label < classes; label++) {
      const prior = sizes[label] / rows;
      const posterior =
        (jointCounts[column * classes + label] + PRIOR_DOCUMENTS * prior) / (documentCounts[column] + PRIOR_DOCUMENTS);
      if (prior) divergence += posterior * Math.log(posterior / prior) - posterior + prior;
    }
    return divergence;
  });
}

/** Fits the term weights on `rows` only, so that nothing leaks from the test rows. */
export function buildTrainingInputs(corpus: Corpus, rows: number[], features: FeatureConfig): TrainingInputs {
  const options = { sublinear: true, minDocuments: rows.length < LARGE_CORPUS_ROWS ? 1 : 2, maxTerms: MAX_TERMS };
  const terms = corpus.terms(features);
  const weighting = fitWeighting(terms, options, rows);
  const targets = buildTargets(corpus, rows);
  const x = weighting.transformRows(rows);
  const scales = computeDivergences(x, targets).map((divergence) => divergence ** features.focus);

  function rescaleColumns(matrix: SparseMatrix): SparseMatrix {
    const { starts, indices, values } = matrix;
    for (let row = 0; row < matrix.rows; row++) {
      const end = starts[row + 1];
      let sumOfSquares = 0;
      for (let index = starts[row]; index < end; index++)
        sumOfSquares += (values[index] *= scales[indices[index]]) ** 2;
      const scale = 1 / Math.sqrt(sumOfSquares);
      if (terms.preparation.l2Norm) for (let index = starts[row]; index < end; index++) values[index] *= scale;
    }
    return matrix;
  }

  return {
    x: rescaleColumns(x),
    targets,
    transformRows: (otherRows) => rescaleColumns(weighting.transformRows(otherRows)),
    getVectoriserData() {
      const data = weighting.getData();
      return { ...data, idf: data.idf.map((weight, column) => weight * scales[column]) };
    },
  };
}
