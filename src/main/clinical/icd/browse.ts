import { type CodeEntry, listAncestors, type Terminology } from './terminology.ts';

export type CodeSummary = Pick<CodeEntry, 'code' | 'title' | 'billable'>;

/** A code with its position in the hierarchy and its Tabular List notes. */
export interface CodeDetails extends CodeSummary {
  terms: string[];
  /** Ordered from the chapter to the code itself. The notes of every level apply to the code. */
  lineage: (CodeSummary & Pick<CodeEntry, 'notes'>)[];
  /** The direct children, or one code for each 7th character. */
  children: CodeSummary[];
  /** The children of its parent, including itself. */
  siblings: CodeSummary[];
}

export function summariseCode({ code, title, billable }: CodeEntry): CodeSummary {
  return { code, title, billable };
}

export function describeCode(terminology: Terminology, code: string): CodeDetails | null {
  const entry = terminology.get(code);
  if (!entry) return null;
  const listChildren = (parent: CodeEntry): CodeSummary[] =>
    [...parent.children, ...terminology.listSeventhCharacterCodes(parent)].map(summariseCode);
  return {
    ...summariseCode(entry),
    terms: entry.terms ?? [],
    lineage: listAncestors(entry)
      .reverse()
      .map((level) => ({ ...summariseCode(level), notes: level.notes })),
    children: listChildren(entry),
    siblings: entry.parent
      ? listChildren(entry.parent)
      : terminology.entries.filter(({ parent }) => !parent).map(summariseCode),
  };
}
