import type { AddCommand } from '../../terminal.ts';
import { addEvaluateCommand } from './evaluate.ts';
import { addReportCommand } from './report.ts';
import { addRouteCommands } from './route.ts';
import { addCurveCommand, addRecallCommand } from './stopping.ts';

export const evaluationCommands: AddCommand[] = [
  addEvaluateCommand,
  addCurveCommand,
  addRecallCommand,
  addReportCommand,
  addRouteCommands,
];
