import { choicesPanel } from '../choices/panel.ts';
import type { QuestionPanel } from '../question-panel.ts';
import ChooseLabel from './ChooseLabel.svelte';

/** At most one of the task's labels. The editor and the queue summary read `traits.isExclusive`. */
export const choicePanel: QuestionPanel = { ...choicesPanel, Adjudication: ChooseLabel, agreementNote: undefined };
