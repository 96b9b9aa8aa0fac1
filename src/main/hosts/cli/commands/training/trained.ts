import type { Command } from 'commander';
import { formatCount } from '../../../../../shared/format.ts';
import { describeLoadedModel, FROZEN_HOLDS_WORDS, MODEL_EXTENSION } from '../../../../../shared/models.ts';
import { parseFileOptions, type FileFlags, addFileOptions } from '../../file-options.ts';
import type { Terminal } from '../../terminal.ts';
import { formatTable } from '../../text.ts';
import { printModel } from './describe.ts';

export function addTrainedCommand(program: Command, terminal: Terminal): void {
  const { models } = terminal.api;
  const trained = program.command('trained').description("list, choose, freeze and load a project's trained models");
  const describeBuiltInModel = async (): Promise<string> =>
    `The ${(await terminal.api.projects.overview()).traits.builtInModelName}`;

  trained
    .command('list <project>')
    .description('the trained models, newest first')
    .action(async (project: string) => {
      await terminal.open(project);
      const rows = (await models.list()).map(({ name, active, trainedAt, documents, frozen }) => ({
        ...{ name, active, trainedAt, documents },
        frozen: frozen !== null,
      }));
      if (!rows.length)
        return terminal.printOutcome(
          rows,
          `No model has been trained. ${await describeBuiltInModel()} gives the suggestions.`,
        );
      terminal.print(rows, () =>
        formatTable([
          ['Model', 'Trained', 'Documents', ''],
          ...rows.map(({ name, active, trainedAt, documents, frozen }) => [
            name,
            trainedAt.slice(0, 10),
            formatCount(documents),
            [active && 'active', frozen && 'frozen'].filter(Boolean).join(', '),
          ]),
        ]),
      );
    });

  trained
    .command('show <project> <model>')
    .description("a model's recipe, data and top terms")
    .action(async (project: string, name: string) => {
      await terminal.open(project);
      await printModel(terminal, await models.find({ name }));
    });

  trained
    .command('use <project> <model>')
    .description('make a model active; "fast" goes back to the fast learner, and "shipped" to the shipped Padua model')
    .action(async (project: string, name: string) => {
      await terminal.open(project);
      const used = await models.use({ name: /^(fast( learner)?|shipped( model)?)$/i.test(name) ? null : name });
      terminal.printOutcome(used, `${used.name ?? (await describeBuiltInModel())} now gives the suggestions.`);
    });

  trained
    .command('remove <project> <model>')
    .description('delete a model from the project')
    .action(async (project: string, name: string) => {
      await terminal.open(project);
      const removed = await models.remove({ name });
      terminal.printOutcome(
        removed,
        `Removed ${removed.name}.${removed.active ? ` ${await describeBuiltInModel()} now gives the suggestions.` : ''}`,
      );
    });

  addFileOptions(trained.command('freeze <project> [file]'))
    .description('write the active model as one file, with its evaluation on the blind sample or on a labelled file')
    .requiredOption('-o, --output <path>', `the file to write, ending in .${MODEL_EXTENSION}`)
    .option('--force', 'replace it if it exists')
    .action(
      async (project: string, file: string | undefined, flags: FileFlags & { output: string; force?: boolean }) => {
        await terminal.open(project);
        const { output, force } = flags;
        const { name, frozen } = await models.freeze({ output, replace: force, file, ...parseFileOptions(flags) });
        terminal.printOutcome(
          { name, path: output, ...frozen },
          `Froze ${name} as ${output}. ${frozen!.evaluated}\n${FROZEN_HOLDS_WORDS}`,
        );
      },
    );

  trained
    .command('export <project> <model>')
    .description('write a neural model as ONNX, with its vocabulary')
    .requiredOption('-o, --output <folder>', 'a new or empty folder')
    .action(async (project: string, name: string, { output }: { output: string }) => {
      await terminal.open(project);
      const exported = await models.exportOnnx({ name, output });
      terminal.printOutcome(exported, `Exported ${exported.name} to ${output}.\n${FROZEN_HOLDS_WORDS}`);
    });

  trained
    .command('load <project> <file>')
    .description('take in a frozen model, and make it active')
    .action(async (project: string, path: string) => {
      await terminal.open(project);
      const model = await models.load({ path });
      await printModel(terminal, model);
      terminal.printMessage(describeLoadedModel(model));
    });
}
