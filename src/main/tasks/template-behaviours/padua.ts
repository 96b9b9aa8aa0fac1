import { UserError } from '../../../shared/errors.ts';
import {
  computePaduaScore,
  describePaduaScore,
  FIXED_ITEMS,
  HIGH_RISK,
  ONE_MODEL,
  type PaduaScore,
  sumPoints,
} from '../../../shared/padua.ts';
import type { ExportColumn } from '../../formats/writers/source.ts';
import { checklistType } from '../question-types/checklist.ts';
import type { QuestionType } from '../question-types/question-type.ts';

function defineScoreColumn(name: string, type: ExportColumn['type'], field: keyof PaduaScore): ExportColumn {
  return {
    name,
    type,
    value: (_, answer) => (answer && answer.source !== 'unsure' ? computePaduaScore(answer)[field] : undefined),
  };
}

function refuseOtherModels(): never {
  throw new UserError(ONE_MODEL);
}

/** A checklist whose fixed items add up to a risk class, with its own rules and model. */
export const paduaBehaviour: QuestionType = {
  ...checklistType,
  traits: {
    ...checklistType.traits,
    labelRefusal: FIXED_ITEMS,
    routingRefusal: 'A person confirms every Padua score, so none is routed.',
    builtInModelName: 'shipped model',
    learnsFromDecisions: false,
    hasBundledModel: true,
  },

  summarise(answer) {
    const score = computePaduaScore(answer);
    return { text: describePaduaScore(score), fields: { ...score } };
  },
  exportFormat: {
    ...checklistType.exportFormat,
    columns: [
      ...checklistType.exportFormat.columns,
      defineScoreColumn('undocumented_labels', 'strings', 'notDocumented'),
      defineScoreColumn('score', 'number', 'score'),
      defineScoreColumn('risk', 'string', 'risk'),
      defineScoreColumn('risk_could_change', 'boolean', 'couldChange'),
    ],
  },
  predictionFormat: {
    getFields: (suggestion) => ({ ...computePaduaScore(suggestion), grounds: suggestion.grounds }),
    columns: [
      { name: 'not documented', getValue: (prediction) => computePaduaScore(prediction).notDocumented.join('; ') },
      { name: 'score', getValue: (prediction) => computePaduaScore(prediction).score },
      { name: 'risk', getValue: (prediction) => computePaduaScore(prediction).risk },
    ],
  },

  getLabelSpace: (task) => ({
    ...checklistType.getLabelSpace(task),
    isHighRisk: (labels) => sumPoints(labels) >= HIGH_RISK,
  }),
  createRules: (task, factories) => ({
    key: `${checklistType.createRules(task, factories).key} padua`,
    assignsLabels: true,
    apply: factories.createPaduaSuggester(task),
  }),
  createLoop: (setup, { createPaduaLoop }) => createPaduaLoop(setup),
  checkLearner: refuseOtherModels,
  checkStudy: refuseOtherModels,
  checkBundledTraining({ model, parameters, device, preLabels }) {
    if (model !== 'auto') throw new UserError(`${ONE_MODEL} Leave out --model.`);
    if (Object.keys(parameters).length || preLabels || (device !== 'auto' && device !== 'cpu')) {
      throw new UserError('The disease-category model trains on the CPU, and takes only --encoder and --seed.');
    }
  },
  checkFrozenModel({ isBundled }, path) {
    if (!isBundled) throw new UserError(`${path} is not a Padua model, and this is a Padua project.`);
  },
};
