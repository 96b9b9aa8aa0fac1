import type { AddCommand } from '../../terminal.ts';
import { addCompareCommand, addTuneCommand } from './studies.ts';
import { addRetrainCommand, addTrainCommand } from './train.ts';
import { addTrainedCommand } from './trained.ts';

export const trainingCommands: AddCommand[] = [
  addTrainCommand,
  addRetrainCommand,
  addTuneCommand,
  addCompareCommand,
  addTrainedCommand,
];
