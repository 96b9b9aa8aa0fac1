/** Statistics of each input channel of a dense layer, measured on a calibration sample. */
export interface InputRange {
  mean: Float32Array;
  largest: Float32Array;
}

export interface QuantisationPlan extends InputRange {
  /** The largest integer that a weight may become. */
  levels: number;
}
