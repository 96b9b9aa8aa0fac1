import type { Command } from 'commander';
import { formatLabels, formatPlural } from '../../../../shared/format.ts';
import { getLabelName } from '../../../../shared/task.ts';
import type { Terminal } from '../terminal.ts';
import { formatTable, parseInteger } from '../text.ts';

export function addDuplicatesCommand(program: Command, terminal: Terminal): void {
  program
    .command('duplicates <project>')
    .description('list the sets of duplicates and near duplicates, those with conflicting labels first')
    .option('-n, --count <n>', 'at most this many sets', parseInteger)
    .option('--conflicts', 'only the sets whose gold labels differ')
    .action(async (project: string, { count, conflicts: onlyConflicts }: { count?: number; conflicts?: boolean }) => {
      await terminal.open(project);
      const { total, conflicts, sets } = await terminal.api.duplicates.list({ count });
      const { task } = await terminal.api.projects.overview();
      const namedSets = sets
        .filter(({ conflict }) => conflict || !onlyConflicts)
        .map(({ exact, conflict, documents }) => ({
          exact,
          conflict,
          documents: documents.map(({ id, labels }) => ({
            id,
            labels: labels?.map((label) => getLabelName(task, label)) ?? null,
          })),
        }));
      terminal.print(namedSets, () =>
        namedSets
          .map(({ exact, conflict, documents }) => {
            const heading = `${exact ? 'Same text' : 'Nearly the same text'}${conflict ? ', conflicting labels' : ''}`;
            return `${heading}\n${formatTable(documents.map(({ id, labels }) => ['', id, labels ? formatLabels(labels) : '']))}`;
          })
          .join('\n'),
      );
      terminal.printMessage(
        total ? `${formatPlural(total, 'set')} of duplicates, ${conflicts} with conflicting labels.` : 'No duplicates.',
      );
    });
}
