import type { IcdVocabulary } from '../vocabulary.ts';
import type { Concept, Concepts } from './concepts.ts';
import { getPhraseConcepts } from './term-variants.ts';

/** A concept sequence that implies other concepts: an abbreviation, a lay phrase or a narrower term. */
export interface Paraphrase {
  from: Concept[];
  /** `steps` is the expansion depth: "adenocarcinoma" implies "carcinoma" at 1 and "malignant" at 2. */
  to: { concept: Concept; steps: number; fraction: number }[];
  /** The text in the word list. It is case-sensitive if it contains upper-case letters. */
  item: string;
}

const MAX_EXPANSION_STEPS = 3;

/** Returns the paraphrases, keyed by the id of their first concept. */
export function readParaphrases(vocabulary: IcdVocabulary, concepts: Concepts): Map<number, Paraphrase[]> {
  const meanings = new Map<Paraphrase, Concept[]>();
  const byFirstConcept = new Map<number, Paraphrase[]>();
  for (const { head, items } of [...vocabulary.abbreviations, ...vocabulary.phrases]) {
    const meaning = getPhraseConcepts(head, concepts);
    for (const item of items) {
      const from = getPhraseConcepts(item, concepts);
      const paraphrase = { from, to: [], item };
      meanings.set(paraphrase, meaning);
      byFirstConcept.getOrInsert(from[0].id, []).push(paraphrase);
    }
  }

  function findNestedMeanings(phrase: Concept[]): Concept[][] {
    return phrase.flatMap((first, index) =>
      (byFirstConcept.get(first.id) ?? [])
        .filter(
          ({ from, item }) =>
            !/[A-Z]/.test(item) && from.every((concept, offset) => phrase[index + offset] === concept),
        )
        .map((paraphrase) => meanings.get(paraphrase)!),
    );
  }

  for (const [{ to }, meaning] of meanings) {
    let phrases = [meaning];
    for (let steps = 1; steps <= MAX_EXPANSION_STEPS; steps++, phrases = phrases.flatMap(findNestedMeanings)) {
      for (const phrase of phrases) {
        for (const concept of phrase) {
          if (!to.some((existing) => existing.concept === concept))
            to.push({ concept, steps, fraction: 1 / phrase.length });
        }
      }
    }
  }
  return byFirstConcept;
}
