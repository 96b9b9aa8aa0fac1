// Projects, work packages and release facts of format 1 store a task `kind` in place of a question type.
import type { QuestionTypeName } from './question-type-names.ts';

export const format1Kinds = ['single', 'multi', 'codes'] as const;
export type Format1Kind = (typeof format1Kinds)[number];

const TYPES_BY_KIND = { single: 'choice', multi: 'choices', codes: 'codes' } as const;

/** Format 1 stores the Padua checklist with the kind `multi`, so `template` is needed to recognise it. */
export function upgradeTaskKind(template: string, kind: Format1Kind): QuestionTypeName {
  return template === 'padua' ? 'checklist' : TYPES_BY_KIND[kind];
}
