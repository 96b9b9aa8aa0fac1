import { UserError } from '../../../shared/errors.ts';
import { singleLabelConfig } from '../../ml/fast/configs.ts';
import { choicesType, requireClassifier } from './choices.ts';
import type { QuestionType } from './question-type.ts';

/** At most one of the task's labels. */
export const choiceType: QuestionType = {
  ...choicesType,
  traits: { ...choicesType.traits, isExclusive: true },
  descriptions: { answer: 'at most one label' },

  checkAnswer(task, note, answer) {
    const checked = choicesType.checkAnswer(task, note, answer);
    if (checked.labels.length <= 1) return checked;
    throw new UserError(`A document of this project takes one label, and ${checked.labels.length} were given.`);
  },

  joinAnswers(task, first, second) {
    if (choicesType.areEqual(first, second)) return choicesType.joinAnswers(task, first, second);
    throw new UserError(
      'the same person gives this id another label elsewhere, and a document of this project takes one.',
    );
  },
  exportFormat: { ...choicesType.exportFormat, isExclusive: true },

  getLabelSpace: ({ labels }) => ({ labels, isExclusive: true }),
  createRules: (task, { createLabelRules }) => createLabelRules(task, { isExclusive: true }),
  createLoop: (setup, { createLabelLoop }) =>
    createLabelLoop({ ...setup, isExclusive: true, config: singleLabelConfig }),
  checkFrozenModel: (model, path) => requireClassifier(model, path, false),
};
