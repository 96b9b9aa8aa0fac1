import { compareLabelSets } from '../../../shared/adjudication.ts';
import MatchingSettings from '../../screens/settings/MatchingSettings.svelte';
import { choicesPanel } from '../choices/panel.ts';
import type { QuestionPanel } from '../question-panel.ts';
import CodeAdjudication from './CodeAdjudication.svelte';
import CodeCard from './CodeCard.svelte';
import CodeFilter from './CodeFilter.svelte';
import CodePanel from './CodePanel.svelte';
import CodeTraining from './CodeTraining.svelte';

/** An ordered list of ICD codes. */
export const codesPanel: QuestionPanel = {
  ...choicesPanel,
  Editor: CodePanel,
  isEditorWide: true,

  getEvidenceBadge: (evidence) => choicesPanel.getEvidenceBadge(evidence) ?? (evidence.label || undefined),
  describeDetails: ({ coding }) => (coding?.principal ? `principal ${coding.principal}` : undefined),

  Adjudication: CodeAdjudication,
  AnswerCard: CodeCard,
  selectCardEvidence({ evidence }, answers) {
    const { disputed } = compareLabelSets(answers);
    return evidence.filter(({ label }) => disputed.includes(label));
  },

  LabelFilter: CodeFilter,
  labelSettings: [MatchingSettings],
  learnerSettings: [],
  TrainingForm: CodeTraining,
};
