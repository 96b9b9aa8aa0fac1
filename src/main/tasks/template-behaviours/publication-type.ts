import { publicationTypeConfig } from '../../ml/fast/configs.ts';
import { choiceType } from '../question-types/choice.ts';
import type { QuestionType } from '../question-types/question-type.ts';

export const publicationTypeBehaviour: QuestionType = {
  ...choiceType,
  createRules(task, factories) {
    const matching = choiceType.createRules(task, factories);
    if (!task.labels.length) return matching;
    return {
      key: `${matching.key} ${task.labels.map(({ id, name }) => id + name)}`,
      assignsLabels: true,
      apply: (note) =>
        factories.suggestPublicationType(task, note, matching.assignsLabels ? matching.apply(note).evidence : []),
    };
  },
  createLoop: (setup, { createLabelLoop }) =>
    createLabelLoop({ ...setup, isExclusive: true, isExhaustive: true, config: publicationTypeConfig }),
};
