// The main half of a toy question type: an integer grade from 0 to 10, stored in `answer.value`.
import { z } from 'zod';
import { choicesType } from '../../../src/main/tasks/question-types/choices.ts';
import { registerQuestionType } from '../../../src/main/tasks/question-types/index.ts';
import { templates } from '../../../src/main/tasks/templates.ts';
import { UserError } from '../../../src/shared/errors.ts';

const MAX_GRADE = 10;
const gradeSchema = z.int().min(0).max(MAX_GRADE);
const createAnswer = (value) => ({ labels: [], evidence: [], value });

const gradeType = {
  ...choicesType,
  traits: { ...choicesType.traits, labelRefusal: 'A grade has no labels.', routingRefusal: 'Grades are not routed.' },
  descriptions: { answer: `a grade from 0 to ${MAX_GRADE}`, agreement: 'Grades are compared by squared difference.' },

  checkAnswer(_task, _note, { value }) {
    if (gradeSchema.safeParse(value).success) return createAnswer(value);
    throw new UserError(`A grade is an integer from 0 to ${MAX_GRADE}, not ${value}.`);
  },
  areEqual: (first, second) => first.value === second.value,
  toRating: ({ value }) => [String(value)],
  measureDistance: ([first], [second]) => ((Number(first) - Number(second)) / MAX_GRADE) ** 2,
  adjudicate: (_task, _answers, { value }) => createAnswer(value),

  toFile: (_task, { value }) => ({ labels: [], spans: [], value }),
  exportFormat: {
    ...choicesType.exportFormat,
    columns: [{ name: 'grade', type: 'number', value: (_record, answer) => answer?.value }],
  },
};

export function registerGrade() {
  registerQuestionType('grade', gradeType);
  templates.grade = { title: 'Grades', description: 'One grade for each document.', type: 'grade', labels: [] };
}
