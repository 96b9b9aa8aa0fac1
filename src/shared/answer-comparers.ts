import { z } from 'zod';
import type { Answer } from './answer.ts';
import type { QuestionTypeName } from './question-type-names.ts';

/** The part of a question type that deriving gold needs. */
export interface AnswerComparer {
  /** Whether two annotators who gave these answers agree. Evidence is ignored. */
  areEqual(first: Answer, second: Answer): boolean;
  /** The gold answer for `answers` that are pairwise equal. The caller orders them by decision id, so that ties are stable. */
  merge(answers: Answer[]): Answer;
  /** The categories that agreement is measured on. Their order is irrelevant. */
  toRating(answer: Answer): string[];
}

const comparersByType = new Map<string, AnswerComparer>();

/** Accepts the name of any registered question type. */
export const questionTypeSchema = z.custom<QuestionTypeName>(
  (type) => typeof type === 'string' && comparersByType.has(type),
  { error: () => `A question's type is one of ${[...comparersByType.keys()].join(', ')}` },
);

/** The question type registry calls this when it is loaded, because storage may not import it. */
export function setAnswerComparer(type: string, comparer: AnswerComparer): void {
  comparersByType.set(type, comparer);
}

export function getAnswerComparer(type: QuestionTypeName): AnswerComparer {
  const comparer = comparersByType.get(type);
  if (!comparer)
    throw new Error(`Question type "${type}" is not registered. Load tasks/question-types/index.ts first.`);
  return comparer;
}
