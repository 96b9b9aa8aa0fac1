import type { Command } from 'commander';
import { backupReasons } from '../../../../shared/backups.ts';
import { formatBytes, formatTime, formatPlural } from '../../../../shared/format.ts';
import type { Terminal } from '../terminal.ts';
import { formatTable } from '../text.ts';

export function addBackupCommands(program: Command, terminal: Terminal): void {
  const { api } = terminal;
  program
    .command('backup <project>')
    .description('back a project up now, and check that it is sound')
    .action(async (project: string) => {
      await terminal.open(project);
      const path = await api.backups.make();
      terminal.printOutcome({ path }, `The project is sound, and backed up as ${path}.`);
    });

  program
    .command('backups <project>')
    .description("list a project's backups, newest first")
    .action(async (path: string) => {
      const backups = await api.backups.list({ path });
      const rows = backups.map(({ name, madeAt, reason, bytes, counts }) => [
        ...[name.split(' ')[0], formatTime(madeAt), backupReasons[reason], formatBytes(bytes)],
        ...(counts
          ? [formatPlural(counts.documentCount, 'document'), formatPlural(counts.decisionCount, 'decision')]
          : ['unreadable']),
      ]);
      terminal.print(backups, formatTable(rows));
      if (!backups.length) terminal.printMessage(`${path} has no backup.`);
    });

  program
    .command('restore <project> [backup]')
    .description('put a backup, by default the newest, in the place of the project, which is kept as a backup')
    .action(async (path: string, name?: string) => {
      const backup = await api.backups.restore({ path, name });
      const { counts } = await api.projects.overview();
      terminal.printOutcome(
        { ...backup, ...counts },
        `Restored the backup of ${formatTime(backup.madeAt)}: ${formatPlural(counts.documents, 'document')}, ` +
          `${counts.documents - counts.undecided} decided.`,
      );
    });
}
