import { categories, type Category } from './categories.ts';

/** For each symptom, its TF-IWF in each category divided by the maximum over the categories. */
export type SymptomWeights = Record<string, number[]>;

/**
 * TF is a symptom's fraction of a category's occurrences, and IWF is log(all occurrences / the symptom's occurrences).
 * Each entry of `occurrences` is one symptom of one disease.
 */
export function computeSymptomWeights(occurrences: { symptom: string; category: Category }[]): SymptomWeights {
  const countByCategory = (list: typeof occurrences): number[] =>
    categories.map((expected) => list.filter(({ category }) => category === expected).length);
  const totals = countByCategory(occurrences);
  return Object.fromEntries(
    [...Map.groupBy(occurrences, ({ symptom }) => symptom)].map(([symptom, symptomOccurrences]) => {
      const iwf = Math.log(occurrences.length / symptomOccurrences.length);
      const weights = countByCategory(symptomOccurrences).map((count, index) => count && (count / totals[index]) * iwf);
      return [symptom, weights.map((weight) => weight && weight / Math.max(...weights))];
    }),
  );
}

export function buildSymptomVector(weights: SymptomWeights, symptoms: string[]): number[] {
  const weightedSymptoms = symptoms.filter((symptom) => Object.hasOwn(weights, symptom));
  return categories.map((_, index) => weightedSymptoms.reduce((sum, symptom) => sum + weights[symptom][index], 0));
}
