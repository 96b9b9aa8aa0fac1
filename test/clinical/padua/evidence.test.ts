import { expect, test } from 'vitest';
import { addSuggestedEvidence } from '../../../src/shared/padua.ts';

test('a confirmed checklist keeps the suggested evidence that counts for its items, once', () => {
  const selected = { label: 'priorVte', start: 0, end: 12 };
  const suggested = [
    { label: 'priorVte', start: 9, end: 12, status: 'present' },
    { label: 'priorVte', start: 20, end: 22, status: 'present' },
    { label: 'priorVte', start: 30, end: 33, status: 'negated' },
    { label: 'obesity', start: 40, end: 45, status: 'present' },
  ];
  const answer = addSuggestedEvidence({ labels: ['priorVte'], evidence: [selected] }, suggested);
  expect(answer.evidence).toEqual([selected, { label: 'priorVte', start: 20, end: 22, suggested: true }]);
  expect(addSuggestedEvidence(answer, suggested)).toEqual(answer);
});
