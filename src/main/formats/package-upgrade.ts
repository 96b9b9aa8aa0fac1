// Converts the lines of a version 1 package, which has one implicit question, to the current version.
import { z } from 'zod';
import { DEFAULT_QUESTION_ID } from '../../shared/form.ts';
import { format1Kinds, upgradeTaskKind } from '../../shared/format-1.ts';

/** A return has neither `template` nor `taskKind`. */
export const version1HeaderSchema = z
  .looseObject({ template: z.string().default(''), taskKind: z.enum(format1Kinds).optional(), labels: z.unknown() })
  .transform(({ taskKind, labels, ...header }) => {
    const type = taskKind && upgradeTaskKind(header.template, taskKind);
    return {
      ...header,
      unit: 'document',
      questions: [{ id: DEFAULT_QUESTION_ID, name: DEFAULT_QUESTION_ID, type, labels }],
    };
  });

const version1DecisionSchema = z
  .looseObject({ kind: z.string(), answer: z.unknown() })
  .transform(({ answer, ...decision }) => ({
    ...decision,
    answers: ['answer', 'adjudication'].includes(decision.kind) ? { [DEFAULT_QUESTION_ID]: answer } : {},
    question: ['adjudication', 'reopen'].includes(decision.kind) ? DEFAULT_QUESTION_ID : null,
  }));

export const version1PageSchema = z.array(z.looseObject({ decisions: z.array(version1DecisionSchema) }));
