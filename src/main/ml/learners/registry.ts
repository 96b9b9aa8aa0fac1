import { UserError } from '../../../shared/errors.ts';
import { forest } from './forest.ts';
import type { Learner } from './learner.ts';
import { logistic } from './logistic.ts';
import { naiveBayes } from './naive-bayes.ts';
import { svm } from './svm.ts';

const learners = {
  logistic,
  'naive-bayes': naiveBayes,
  svm,
  forest,
} satisfies Record<string, Learner>;

export type LearnerName = keyof typeof learners;

export const learnerNames = Object.keys(learners) as LearnerName[];

export function getLearner(name: LearnerName): Learner {
  return learners[name];
}

/** Validates `name`. The error also lists `otherNames`, which the caller handles itself. */
export function findLearner(name: string, otherNames: string[] = []): LearnerName {
  const match = learnerNames.find((candidate) => candidate === name);
  if (match) return match;
  throw new UserError(`There is no model “${name}”. Choose from ${[...otherNames, ...learnerNames].join(', ')}.`);
}
