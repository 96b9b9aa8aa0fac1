import { UserError } from '../../../shared/errors.ts';
import type { Predictor } from './predictor.ts';

/** Runs `primary`. If it rejects with a UserError, calls `onError` and runs `fallback`. Any other error is rethrown. */
export async function runWithFallback<Result>(
  primary: () => Promise<Result>,
  fallback: () => Promise<Result>,
  onError: (error: UserError) => void,
): Promise<Result> {
  try {
    return await primary();
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    onError(error);
    return fallback();
  }
}

/** Sends a batch to `fallback` if `primary` cannot run, as when its encoder is not installed. */
export function addFallback(primary: Predictor, fallback: Predictor, onError: (error: UserError) => void): Predictor {
  const run = <Result>(call: (predictor: Predictor) => Promise<Result>): Promise<Result> =>
    runWithFallback(
      () => call(primary),
      () => call(fallback),
      onError,
    );
  return {
    predict: (subjects) => run((predictor) => predictor.predict(subjects)),
    suggest: (subjects) => run((predictor) => predictor.suggest(subjects)),
  };
}
