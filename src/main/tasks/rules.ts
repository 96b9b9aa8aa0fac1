import type { Task } from '../../shared/task.ts';
import type { Rules } from './loop.ts';
import * as factories from './predictor-factories.ts';
import { getQuestionType } from './question-types/index.ts';

/** The terminology and models are loaded on the first call of `apply`. */
export function createRules(task: Task): Rules {
  return getQuestionType(task).createRules(task, factories);
}
