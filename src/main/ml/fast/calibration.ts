import { fitDenseLogistic, normalizeLogits } from '../solvers/dense-logistic.ts';

/** Keeps every probability above zero in 32 bits. */
const MAX_LOGIT = 40;
/** The slope stays above this fraction of the prior's, so that a few errors do not flatten every probability. */
const MIN_SLOPE_FRACTION = 0.1;
/** Looser than a trained model's, because this fit runs after every decision. */
const TOLERANCE = 5e-3;

/** Converts an output's margin to a logit: slope × margin + the output's shift. */
export interface FastCalibration {
  /** Whether the outputs are mutually exclusive, so that their probabilities sum to 1. */
  isExclusive: boolean;
  slope: number;
  shifts: Float32Array;
}

/** Margins from a model that was not trained on the document, and the targets as -1 or 1. */
export interface HeldOutMargins {
  margins: Float32Array;
  targets: Float32Array;
}

/** For an independent label, a positive margin is weaker evidence than a negative margin of the same size. */
function dampMargin(margin: number, exclusive: boolean): number {
  return exclusive || margin < 0 ? margin : 0.45 * margin;
}

/** Overwrites `margins` with probabilities. */
export function toProbabilities(margins: Float32Array, { isExclusive, slope, shifts }: FastCalibration): Float32Array {
  for (let output = 0; output < shifts.length; output++) {
    const logit = slope * dampMargin(margins[output], isExclusive) + shifts[output];
    margins[output] = Math.max(-MAX_LOGIT, Math.min(MAX_LOGIT, logit));
  }
  return normalizeLogits(margins, shifts.length, !isExclusive);
}

/** The most probable calibration under a Gaussian prior with mean `prior` and standard deviations `deviations`. */
export function fitCalibration(
  heldOut: HeldOutMargins[],
  prior: FastCalibration,
  deviations: { slope: number; shift: number },
): FastCalibration {
  const { isExclusive, slope, shifts } = prior;
  const features = new Float64Array(heldOut.length * shifts.length);
  const labels = new Uint8Array(features.length);
  heldOut.forEach(({ margins, targets }, row) => {
    for (let output = 0, cell = row * shifts.length; output < shifts.length; output++, cell++) {
      features[cell] = dampMargin(margins[output], isExclusive);
      labels[cell] = Number(targets[output] > 0);
    }
  });
  const { slopes, biases } = fitDenseLogistic(
    { features, labels, multi: !isExclusive, tolerance: TOLERANCE },
    {
      slopes: [slope],
      biases: [...shifts],
      slopePrecision: deviations.slope ** -2,
      biasPrecision: deviations.shift ** -2,
      minSlope: MIN_SLOPE_FRACTION * slope,
    },
  );
  return { isExclusive, slope: slopes[0], shifts: Float32Array.from(biases) };
}
