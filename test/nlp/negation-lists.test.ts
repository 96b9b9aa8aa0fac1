import { expect, test } from 'vitest';
import { PaduaText } from '../../src/main/clinical/padua/padua-text.ts';
import { readStatus } from '../../src/main/nlp/status.ts';
import { tokeniseText } from '../../src/main/nlp/tokens.ts';
import { createRules } from '../../src/main/tasks/rules.ts';
import { createTask } from '../../src/main/tasks/templates.ts';

test.each([
  ['Fever? No.', 'negated'],
  ['Fever? DENIED\n', 'negated'],
  ['Fever? No idea.', 'uncertain'],
])('the condition in %j is %s', (text, expected) => {
  expect(readStatus(tokeniseText(text))(0, 0).status).toBe(expected);
});

test.each([
  ['DVT: none.', true],
  ['DVT: heparin.', false],
])('%j mentions a thrombosis: %s', (text, expected) => {
  const { evidence } = createRules(createTask('padua')).apply({ text, date: null, metadata: {} });
  expect(evidence.some(({ start }) => start === 0)).toBe(expected);
});

test.each([
  ['It was cured', '“cured”'],
  ['Was never cured', undefined],
  ['Not yet cured', undefined],
])('the cure cue in %j is %s', (text, expected) => {
  expect(new PaduaText(text, null).findCue('cured', { first: 0, last: 2 })).toBe(expected);
});
