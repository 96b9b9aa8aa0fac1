// The `ratings` table holds, as JSON, the independent answers to each question of each subject that has several.
// `questionId` defaults to the form's first question.
import type { Connection } from '../connection.ts';
import { readQuestion } from '../questions.ts';

export function listRatingAnswers(project: Connection, questionId?: string): string[] {
  return project.values('SELECT answers FROM ratings WHERE question = ?', readQuestion(project, questionId).id);
}

export function countPromptedRatings(project: Connection, questionId?: string): number {
  return project.value<number>(
    'SELECT count(*) FROM ratings WHERE prompted AND question = ?',
    readQuestion(project, questionId).id,
  )!;
}

/** `hidden` is 1 while the document needs more answers, otherwise 0. */
export function listRatedDocuments(
  project: Connection,
  questionId?: string,
): { document: number; answers: string; hidden: number }[] {
  return project.all(
    `SELECT subject AS document, answers, coalesce(state, 'partial') = 'partial' AS hidden FROM ratings LEFT JOIN outcomes USING (subject, question)
     WHERE question = ?`,
    readQuestion(project, questionId).id,
  );
}
