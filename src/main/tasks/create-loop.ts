import type { Loop, LoopSetup } from './loop.ts';
import * as factories from './predictor-factories.ts';
import { getQuestionType } from './question-types/index.ts';

export function createLoop(setup: LoopSetup): Loop {
  return getQuestionType(setup.task).createLoop(setup, factories);
}
