import type { PaduaItem } from '../../../../shared/padua.ts';
import { createCodePredicate } from '../../icd/vocabulary.ts';
import { readList } from '../lists.ts';

/** The model's classes, in output order. */
export const categories = [
  'activeCancer',
  'priorVte',
  'heartOrRespiratoryFailure',
  'acuteMiOrStroke',
  'infectionOrRheumatologic',
  'other',
] as const satisfies (PaduaItem | 'other')[];

export type Category = (typeof categories)[number];

let ranges: { category: Category; includes(code: string): boolean }[] | undefined;

export function getDiseaseCategory(code: string): Category {
  ranges ??= readList('categories').map(({ header, phrases }) => ({
    category: header as Category,
    includes: createCodePredicate(phrases),
  }));
  return ranges.find(({ includes }) => includes(code))?.category ?? 'other';
}
