import { Gap } from '../../../nlp/tokens.ts';
import type { CodeEntry } from '../terminology.ts';
import { type Concept, type Concepts, WordRole } from './concepts.ts';
import type { AnalysedNote } from './note-analyser.ts';

const SIDE_UNSPECIFIED =
  /unspecified (\w+)(?:, unspecified \w+)?$|unspecified (kidney|testis|ovary)|unspecified (?:female|bronchus or) (\w+)/;

/**
 * Returns a function that infers a code's unspecified laterality if the note names exactly one side for its organ. For
 * example, "conjunctivitis" is left-sided in a note that mentions only the left eye.
 */
export function readSides(
  { units, tokens }: AnalysedNote,
  concepts: Concepts,
): (entry: CodeEntry) => Concept | undefined {
  let sides: Map<Concept, Concept | null> | undefined;

  function findSides(): Map<Concept, Concept | null> {
    const sideByOrgan = new Map<Concept, Concept | null>();
    for (const [index, { concept: side, last }] of units.entries()) {
      if (!(side.role & WordRole.side)) continue;
      for (let next = index + 1; units[next]?.first <= last + 1 && !(tokens.gaps[last + 1] > Gap.space); next++) {
        const organ = units[next].concept;
        if (organ.role & WordRole.site)
          sideByOrgan.set(
            organ,
            (sideByOrgan.get(organ) ?? side) === side && sideByOrgan.get(organ) !== null ? side : null,
          );
      }
    }
    return sideByOrgan;
  }

  return ({ title }) => {
    const word = SIDE_UNSPECIFIED.exec(title)?.slice(1).find(Boolean);
    const organ = word && concepts.find(word);
    return organ && organ.role & WordRole.site ? ((sides ??= findSides()).get(organ) ?? undefined) : undefined;
  };
}
