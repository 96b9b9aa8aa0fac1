import { type Command, Option } from 'commander';
import { UserError } from '../../../../../shared/errors.ts';
import { formatPlural } from '../../../../../shared/format.ts';
import { describePreview, describeRule } from '../../../../../shared/routing.ts';
import type { Terminal } from '../../terminal.ts';
import { parseFraction, formatTable, parseInteger } from '../../text.ts';

interface RouteFlags {
  probability?: number;
  sensitivity?: number;
  label?: string;
  batch?: number;
  apply?: boolean;
  annotator?: string;
}

export function addRouteCommands(program: Command, terminal: Terminal): void {
  const { api } = terminal;

  program
    .command('route <project>')
    .description("preview giving the surest documents the model's label, and with --apply do it")
    .addOption(
      new Option('--probability <share>', 'accept suggestions at least this probable (default: 95%)')
        .argParser(parseFraction)
        .conflicts(['label', 'sensitivity']),
    )
    .option('--label <label>', 'instead, set aside the documents least likely to have this label')
    .option(
      '--sensitivity <share>',
      'with --label: the share that must still reach a person (default: 99%)',
      parseFraction,
    )
    .option('--batch <n>', 'only this import batch', parseInteger)
    .option('--apply', 'route the documents')
    .option('--annotator <name>', 'who is routing')
    .action(async (project: string, { probability, sensitivity, label, batch, apply, annotator }: RouteFlags) => {
      if (sensitivity !== undefined && label === undefined) {
        throw new UserError('--sensitivity needs --label, to name the label that must not be missed.');
      }
      await terminal.open(project, annotator);
      const { task } = await api.projects.overview();
      const { ticket, ...preview } = await api.routing.preview({
        batch,
        rule:
          label === undefined
            ? { kind: 'probability', probability }
            : { kind: 'sensitivity', label: (await api.decisions.labelIds([label]))[0], sensitivity },
      });
      const routing = apply ? await api.routing.route({ ticket }) : undefined;
      terminal.print(
        { ...preview, ...routing, applied: Boolean(routing) },
        formatTable(describePreview(task, preview)),
      );
      terminal.printMessage(
        routing
          ? `Routed ${formatPlural(routing.standing, 'document')}. “assay unroute” takes it back.`
          : 'Nothing has changed. Add --apply to route these documents.',
      );
    });

  program
    .command('unroute <project>')
    .argument('[routing]', 'its number (default: the latest)', parseInteger)
    .description("take back a routing's labels, and return its documents to the queue")
    .action(async (project: string, row?: number) => {
      await terminal.open(project);
      const undone = await api.routing.undo({ row });
      terminal.printOutcome(
        undone,
        `Undid routing ${undone.row}: ${formatPlural(undone.standing, 'document')} back in the queue.`,
      );
    });

  program
    .command('routings <project>')
    .description('list the routings, newest first')
    .action(async (project: string) => {
      await terminal.open(project);
      const [{ task }, routings] = await Promise.all([api.projects.overview(), api.routing.list()]);
      const rows = routings.map((routing) => [
        routing.row,
        routing.routedAt.slice(0, 10),
        routing.undoneAt ? 'undone' : formatPlural(routing.standing, 'document'),
        routing.model,
        describeRule(task, routing),
      ]);
      terminal.print(routings, formatTable(rows));
      if (!rows.length) terminal.printMessage('Nothing has been routed.');
    });
}
