import { formatPlural } from './format.ts';

/** An import's effects on the blind sample and the other splits. */
export interface SplitSummary {
  /** Set when no added document has a patient, in a project of clinical notes. */
  lacksPatients: boolean;
  /** Set when the blind share is above zero and no added document is in the blind sample. */
  lacksBlindSample: boolean;
  /** Documents that were already present without a patient, and now have the one that the files give. */
  patientsFilled: number;
}

export function describeSplitWarnings({ lacksPatients, lacksBlindSample, patientsFilled }: SplitSummary): string[] {
  return [
    lacksPatients &&
      'No patient column was found. Documents that share text are kept together, but a patient’s other notes can fall on both sides of the blind sample, which inflates accuracy. If the files identify patients, withdraw this import and repeat it with that column as the patient.',
    lacksBlindSample &&
      'No document of this import is in the blind sample: the import is too small, or its documents are linked by patient or text to earlier ones or into groups too large for the sample. To measure accuracy on it, import more or evaluate on a labelled file.',
    patientsFilled > 0 &&
      `${formatPlural(patientsFilled, 'document')} already present gained a patient. The blind sample was not redrawn, so models no longer learn from any patient who has a note in it.`,
  ].filter((warning) => warning !== false);
}

export function describeReplacementQuestion(count: number): string {
  return `Labels in this import would replace ${formatPlural(count, 'decision')} made in Assay.`;
}

export function describeKeptDecisions(count: number): string {
  return `Kept ${formatPlural(count, 'decision')} made in Assay, and left out the imported ${count === 1 ? 'label' : 'labels'}.`;
}
