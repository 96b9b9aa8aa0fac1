import { type Command, InvalidArgumentError, Option } from 'commander';
import { formatEstimate } from '../../../../../shared/evaluation.ts';
import { COMPARISON_METHOD, describeGapToBest, describeStudy } from '../../../../../shared/models.ts';
import { type Grid, parseValues, type TuningRequest, tuningSchema } from '../../../../../shared/tuning.ts';
import type { Terminal } from '../../terminal.ts';
import { parseCommaList, formatTable, parseInteger } from '../../text.ts';
import { describeTuningAdvice, describeTuning } from './describe-tuning.ts';

interface StudyFlags {
  model?: string[];
  seed?: number;
}

function collectCommaList(rawInput: string, previous: string[] = []): string[] {
  return [...previous, ...parseCommaList(rawInput).map((name) => name.trim())];
}

function addStudyCommand(program: Command, name: string): Command {
  return program
    .command(`${name} <project>`)
    .option('--model <names>', 'only these learners, such as logistic,svm', collectCommaList)
    .option('--seed <n>', "in place of the project's", parseInteger);
}

function collectGridValues(rawInput: string, previous: Grid = {}): Grid {
  const [, name, values = ''] = /^(\w+)=(.+)$/.exec(rawInput) ?? [];
  if (!parseValues(values).length)
    throw new InvalidArgumentError('Write it as NAME=VALUE,VALUE, such as rate=1e-5,3e-5.');
  return { ...previous, [name]: [...(previous[name] ?? []), ...parseValues(values)] };
}

function parseShard(rawInput: string): TuningRequest['shard'] {
  const [index, of] = /^(\d+)\/(\d+)$/.exec(rawInput)?.slice(1).map(Number) ?? [];
  if (!(index >= 1 && index <= of)) throw new InvalidArgumentError('Write it as I/N, from 1/N to N/N, such as 3/8.');
  return { index, of };
}

interface TuneOptions extends StudyFlags, Partial<Omit<TuningRequest, 'learners' | 'overrides'>> {
  set?: Grid;
  encoder?: string[];
  merge?: string[];
}

export function addTuneCommand(program: Command, terminal: Terminal): void {
  const searchOptionNames = [
    'model',
    'seed',
    'grid',
    'set',
    'encoder',
    'trials',
    'device',
    'shard',
    'output',
    'afresh',
  ];
  addStudyCommand(program, 'tune')
    .description('search a grid of settings for the best macro F1: of the classic learners, or of one network')
    .option(
      '--grid <name=values...>',
      "a grid in place of the learner's, such as rate=1e-5,3e-5 batchSize=16,32",
      collectGridValues,
    )
    .option('--set <name=values...>', 'change only these settings of the grid', collectGridValues)
    .option('--encoder <names>', 'for transformer (default: every installed checkpoint)', collectCommaList)
    .option('--trials <n>', 'for a network: only so many, drawn at random', parseInteger)
    .addOption(
      new Option('--device <device>', 'auto is the fastest').choices(tuningSchema.shape.device.unwrap().options),
    )
    .option('--shard <i/n>', 'only the i-th of n shares of the trials', parseShard)
    .option('-o, --output <file>', 'keep the trials in this file too, and resume from it')
    .option('--afresh', 'forget earlier trials')
    .addOption(new Option('--merge <files...>', 'take in the files that shards wrote').conflicts(searchOptionNames))
    .action(async (project: string, { model, set, encoder, merge, ...request }: TuneOptions) => {
      await terminal.open(project);
      const { models } = terminal.api;
      const overrides = { ...set, ...(encoder && { encoder }) };
      const study = await (merge
        ? models.mergeTrials({ paths: merge })
        : models.tune({ ...request, learners: model, overrides }));
      terminal.print(study, () => describeTuning(study));
      terminal.printMessage(describeTuningAdvice(study));
    });
}

export function addCompareCommand(program: Command, terminal: Terminal): void {
  addStudyCommand(program, 'compare')
    .description('compare the learners on five stratified 90/10 splits, tuning inside each')
    .action(async (project: string, { model, seed }: StudyFlags) => {
      await terminal.open(project);
      const study = await terminal.api.models.compare({ learners: model, seed });
      terminal.print(study, () =>
        formatTable([
          ['Learner', 'Macro F1', 'Accuracy', 'Against the highest'],
          ...study.learners.map((summary) => [
            summary.learner,
            formatEstimate(summary.macroF1),
            formatEstimate(summary.accuracy),
            describeGapToBest(summary),
          ]),
        ]),
      );
      terminal.printMessage(`${describeStudy(study)} ${COMPARISON_METHOD}`);
    });
}
