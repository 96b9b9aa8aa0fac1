/** A failure that a user can cause. Its message says what happened, where, and what to do, and holds no note text. */
export class UserError extends Error {
  override name = 'UserError';
}

export function getErrorMessage(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The error message of a job that the user cancelled. */
export const CANCELLED = 'Cancelled.';
