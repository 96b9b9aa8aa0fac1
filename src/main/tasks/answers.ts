import { type Answer } from '../../shared/answer.ts';
import { type Task } from '../../shared/task.ts';
import type { Note } from './loop.ts';
import { getQuestionType } from './question-types/index.ts';

/** The id of the label that a user typed as `name`, or undefined if `task` has no such label. */
export function findLabel(task: Task, name: string): string | undefined {
  return getQuestionType(task).findLabel(task, name);
}

export function requireLabel(task: Task, name: string): string {
  return getQuestionType(task).requireLabel(task, name);
}

/** Returns `answer` as it is stored. Throws a UserError if it does not fit `task` or `note`. */
export function checkAnswer(task: Task, note: Note, answer: Answer): Answer {
  return getQuestionType(task).checkAnswer(task, note, answer);
}
