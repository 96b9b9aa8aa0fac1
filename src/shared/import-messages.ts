import { formatCount, formatPlural } from './format.ts';

// Messages shared by the window and the command line.

export function describeImport(
  summary: Record<'added' | 'present' | 'empty' | 'rejected' | 'skipped' | 'decisions' | 'suggestions', number>,
): string {
  const { added, present, empty, rejected, skipped, decisions, suggestions } = summary;
  const counts = [
    `${formatPlural(added, 'document')} added`,
    `${formatCount(present)} already present`,
    `${formatCount(empty)} empty`,
    `${formatCount(rejected)} rejected`,
  ];
  if (skipped) counts.push(`${formatCount(skipped)} skipped`);
  const importedCounts = [
    decisions && formatPlural(decisions, 'decision'),
    suggestions && formatPlural(suggestions, 'suggestion'),
  ].filter(Boolean);
  return `${counts.join(', ')}.${importedCounts.length ? ` ${importedCounts.join(' and ')} imported.` : ''}`;
}

export function describeWithdrawal({
  removed,
  kept,
  transferred,
  models = [],
  undoneRoutings = [],
}: Record<'removed' | 'kept' | 'transferred', number> & { models?: string[]; undoneRoutings?: number[] }): string {
  const transferredMessage = transferred
    ? ` ${formatPlural(transferred, 'document')} that another batch also contains moved to that batch.`
    : '';
  const keptMessage = kept ? ` ${formatPlural(kept, 'document')} that had been decided since stayed.` : '';
  return [
    `The batch was withdrawn, and ${formatPlural(removed, 'document')} removed.${transferredMessage}${keptMessage}`,
    ...undoneRoutings.map(
      (row) =>
        `Routing ${row} was undone, because it may depend on the withdrawn labels. Its documents are back in the queue.`,
    ),
    ...models,
  ].join('\n');
}

/** From the audit of a coding project: the documents with a code that their release lacks, and a sentence about them. */
export function describeInvalidCodes(audit: { row: number; warnings: { kind: string; code: string }[] }[]): {
  rows: number[];
  message: string;
} {
  const invalidCodes = audit.flatMap(({ row, warnings }) =>
    warnings.filter(({ kind }) => kind === 'unknown').map(({ code }) => ({ row, code })),
  );
  const rows = [...new Set(invalidCodes.map(({ row }) => row))];
  const codes = [...new Set(invalidCodes.map(({ code }) => code))];
  const examples = codes.slice(0, 5).join(', ') + (codes.length > 5 ? ', …' : '');
  return {
    rows,
    message: `Codes that the release lacks (${examples}) were kept, in ${formatPlural(rows.length, 'document')}.`,
  };
}

export function describeRollback({ removed, kept }: { removed: number; kept: number }): string {
  if (!removed && !kept) return 'Nothing was imported.';
  const rollbackMessage = `The import was rolled back, and ${formatPlural(removed, 'document')} removed again.`;
  return kept
    ? `${rollbackMessage} ${formatPlural(kept, 'document')} that had been decided meanwhile stayed.`
    : rollbackMessage;
}
