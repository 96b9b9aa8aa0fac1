import { preparationSchema } from '../../../../shared/preparation.ts';
import { fitWeighting } from '../../features/vectoriser.ts';
import { TermVocabulary } from '../../features/vocabulary.ts';
import { ensureCapacity, type SparseMatrix, SparseMatrixBuilder } from '../../sparse.ts';
import type { InitialisationData, NetworkInitialisation } from '../network.ts';
import { createTermTokenizer } from './preparation.ts';
import { computeTTests } from './t-test.ts';

export const MAX_TOKENS = 20_000;
const MAX_TERMS = 30_000;
const TOP_TERM_COUNT = 15;

function computeTfIdf(texts: string[]): { x: SparseMatrix; terms: string[] } {
  const vocabulary = new TermVocabulary();
  const tokenise = createTermTokenizer((term) => vocabulary.getWordId(term) + 1, MAX_TOKENS);
  const rows = new SparseMatrixBuilder();
  let termCounts = new Int32Array(0);
  for (const text of texts) {
    const { ids } = tokenise(text);
    termCounts = ensureCapacity(termCounts, vocabulary.size + 1);
    for (const id of ids) termCounts[id]++;
    for (const id of ids) {
      if (termCounts[id]) rows.push(id - 1, termCounts[id]);
      termCounts[id] = 0;
    }
    rows.endRow();
  }
  const counts = rows.build(vocabulary.size);
  const weighting = fitWeighting(
    { counts, getTerm: (id) => vocabulary.getTerm(id), preparation: preparationSchema.parse({}), ngrams: 1 },
    { sublinear: false, minDocuments: 1, maxTerms: MAX_TERMS },
  );
  return { x: weighting.transformRows(), terms: weighting.getData().terms };
}

interface SelectedVocabulary extends Omit<NetworkInitialisation, 'weights'> {
  /** If the t-test selected the terms: for each, the range of the classes' mean TF-IDF. */
  gaps?: number[];
}

/** The terms whose TF-IDF differs between some class and the rest. Where none does, or without the test, all are kept. */
export function chooseVocabulary({ texts, answers, labels }: InitialisationData, tTest: boolean): SelectedVocabulary {
  const { x, terms } = computeTfIdf(texts);
  const contrasts = computeTTests(x, answers, labels);
  const selectedColumns = [...terms.keys()].filter((column) =>
    contrasts.some(({ significant }) => significant[column]),
  );
  const telling = contrasts.map(({ significant }) =>
    [...terms.keys()]
      .filter((column) => significant[column] > 0)
      .sort((a, b) => significant[b] - significant[a])
      .slice(0, TOP_TERM_COUNT)
      .map((column, _, [first]) => ({
        term: terms[column],
        weight: significant[column] / significant[first],
        means: contrasts.map(({ means }) => means[column]),
      })),
  );
  if (!tTest || !selectedColumns.length) return { vocabulary: terms, telling };
  const gaps = selectedColumns.map((column) => {
    const means = contrasts.map((contrast) => contrast.means[column]);
    return Math.max(...means) - Math.min(...means);
  });
  return { vocabulary: selectedColumns.map((column) => terms[column]), telling, gaps };
}
