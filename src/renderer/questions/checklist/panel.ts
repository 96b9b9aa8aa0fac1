import { getItemTitle } from '../../../shared/padua.ts';
import { choicesPanel } from '../choices/panel.ts';
import type { QuestionPanel } from '../question-panel.ts';
import PaduaNoticeSummary from './PaduaNoticeSummary.svelte';
import PaduaPanel from './PaduaPanel.svelte';
import PaduaQueueSummary from './PaduaQueueSummary.svelte';
import TuneForm from './TuneForm.svelte';

/** The items of the Padua score, which is the only template with a checklist. */
export const checklistPanel: QuestionPanel = {
  ...choicesPanel,
  Editor: PaduaPanel,
  isEditorWide: true,

  QueueSummary: PaduaQueueSummary,
  NoticeSummary: PaduaNoticeSummary,
  getLabelTitle: (task, labelId) => getItemTitle(labelId) ?? choicesPanel.getLabelTitle(task, labelId),
  getEvidenceBadge(evidence) {
    const title = getItemTitle(evidence.label ?? '');
    if (!title) return choicesPanel.getEvidenceBadge(evidence);
    return evidence.status === 'present' ? title : undefined;
  },
  describeDetails: ({ absent }) => (absent?.length ? `no: ${absent.map(getItemTitle).join(', ')}` : undefined),

  labelSettings: [],
  learnerSettings: [],
  TrainingForm: TuneForm,
  builtInModelNote: 'On ICD-10-CM’s terms',
};
