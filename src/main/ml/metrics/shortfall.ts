import type { Evaluation, LabelResult } from '../../../shared/evaluation.ts';
import type { CaseTable } from './cases.ts';

/** With fewer groups, even a perfect score has a lower bound below 0.83. */
export const MIN_GROUP_COUNT = 20;
/** With fewer groups, even a perfect recall has a lower bound below 0.5. */
const MIN_GROUPS_PER_LABEL = 5;

type Shortfall = Evaluation['shortfall'];

/** About how many more documents it takes to see a label in enough groups, at the rate seen so far. */
export function estimateDocumentsNeeded(groupsWithLabel: number, documents: number): number {
  return Math.ceil((Math.max(MIN_GROUPS_PER_LABEL - groupsWithLabel, 0) * documents) / Math.max(groupsWithLabel, 1));
}

/** Explains why no metric can be computed, or returns null. `noun` names the documents, such as "blind notes". */
export function describeBlockingShortfall({ rows, groupCount, columns, single }: CaseTable, noun: string): Shortfall {
  if (groupCount < MIN_GROUP_COUNT) {
    const needed = MIN_GROUP_COUNT - groupCount;
    const repeats = rows.length > groupCount ? ', counting those of one patient and duplicates once' : '';
    const explanation = `Too few ${noun} to measure the model: there ${groupCount === 1 ? 'is' : 'are'} ${groupCount}${repeats}, and figures need at least ${MIN_GROUP_COUNT}. Label ${needed} more.`;
    return { explanation, needed };
  }
  const seen = [...columns.values()].filter((cells) => cells.some((cell) => cell.gold)).length;
  if (seen >= (single ? 2 : 1)) return null;
  const needed = estimateDocumentsNeeded(0, rows.length);
  const explanation = `All ${rows.length} ${noun} have the same answer, so they cannot show whether the model tells labels apart. Expect to label ${needed} more, or over.`;
  return { explanation, needed };
}

/** Names the labels that are too rare to be scored on their own, if any. */
export function describeRareLabels(labels: LabelResult[], noun: string): Shortfall {
  const rare = labels.filter((label) => label.needed > 0).sort((a, b) => a.needed - b.needed);
  if (!rare.length) return null;
  const [{ name, needed }] = rare;
  const subject = rare.length === 1 ? `“${name}” is` : `${rare.length.toLocaleString('en')} labels are each`;
  const next = rare.length === 1 ? 'it' : `the next of them, “${name}”`;
  const explanation = `${subject} in the ${noun} of fewer than ${MIN_GROUPS_PER_LABEL} patients, too few for separate figures, so read the averages with care. About ${needed.toLocaleString('en')} more ${noun} would be enough for ${next}.`;
  return { explanation, needed };
}
