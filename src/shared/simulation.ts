/** The metrics after `labels` decisions. */
export interface CurvePoint {
  /** The number of decisions, without the two that screening starts from. */
  labels: number;
  accuracy: number;
  microF1: number;
  macroF1: number;
  /** In screening, the fraction of the included records found so far. */
  recall?: number;
}

export interface Simulation {
  task: string;
  strategy: string;
  seed: number;
  /** The ids of the included and the excluded record that screening starts from. */
  start: string[];
  /** Document ids, in the order asked. */
  order: string[];
  curve: CurvePoint[];
  /** `file` scores the file as it would leave Assay: asked documents by their decision, the rest by their suggestion. */
  measuredOn: 'test' | 'file';
  /**
   * Set if screening found every included record: the fraction of (included, excluded) pairs screened in the wrong
   * order.
   */
  loss?: number;
  /** What was left out, and why. */
  notices: string[];
}

export const evaluationSetTitles: Record<Simulation['measuredOn'], string> = {
  test: 'Measured on the test file, which the learner never read.',
  file: 'Measured on the replayed file, with asked documents counted as right. A test file shows how the model does on new ones.',
};
