import { type Command, Option } from 'commander';
import { formatCount } from '../../../../shared/format.ts';
import { evaluationSetTitles, type Simulation } from '../../../../shared/simulation.ts';
import { type Strategy, strategySchema } from '../../../../shared/strategies.ts';
import { parseFileOptions, type FileFlags, addFileOptions } from '../file-options.ts';
import type { Terminal } from '../terminal.ts';
import { parseCommaList, formatTable, parseInteger } from '../text.ts';
import { templates } from '../../../api/reference.ts';

interface SimulateFlags extends FileFlags {
  task: string;
  test?: string;
  labels?: string[];
  strategy?: Strategy;
  budget?: number;
  seed?: number;
  encoder?: string;
}

function formatSimulation({ curve, loss }: Simulation): string {
  const isScreening = curve[0].recall !== undefined;
  const rows = curve.map(({ labels, recall, accuracy, microF1, macroF1 }) => [
    formatCount(labels),
    ...(isScreening ? [recall!] : [accuracy, microF1, macroF1]).map((metric) => metric.toFixed(3)),
  ]);
  const heading = ['Decisions', ...(isScreening ? ['Recall'] : ['Accuracy', 'Micro-F1', 'Macro-F1'])];
  return formatTable([heading, ...rows]) + (loss === undefined ? '' : `\nScreening loss: ${loss.toFixed(3)}`);
}

export function addSimulateCommand(program: Command, terminal: Terminal): void {
  addFileOptions(program.command('simulate <file>'))
    .description('replay a file’s known labels through the loop, to see how many decisions a task takes')
    .requiredOption('--task <task>', Object.keys(templates).join(', '))
    .option('--test <file>', 'labelled documents to measure the model on')
    .option('--labels <a,b>', 'the labels, in order; `likeliest` seeks the first', parseCommaList)
    .addOption(new Option('--strategy <strategy>', 'the order').choices(strategySchema.exclude(['mistakes']).options))
    .option('--budget <n>', 'how many decisions (default: 400, or all in screening)', parseInteger)
    .option('--seed <n>', 'seeds everything that is drawn at random', parseInteger)
    .option('--encoder <name>', 'add an installed encoder’s embeddings')
    .action(async (file: string, options: SimulateFlags) => {
      const result = await terminal.api.simulation.run({ file, ...options, ...parseFileOptions(options) });
      for (const notice of result.notices) terminal.printMessage(notice);
      terminal.print(result, () => formatSimulation(result));
      // Screening, which starts from two known records, reports recall and not accuracy.
      if (!result.start.length) terminal.printMessage(evaluationSetTitles[result.measuredOn]);
    });
}
