import { getErrorMessage } from '../../shared/errors.ts';

/** Calls `load`, and again whenever the state that it read changes. Construct during component initialisation. */
export class Query<Value> {
  value = $state.raw<Value>();
  error = $state<string>();
  loading = $state(true);

  constructor(load: () => Promise<Value>) {
    $effect(() => {
      let isCurrent = true;
      const setResult = (value: Value | undefined, error?: string): void => {
        if (isCurrent) [this.value, this.error, this.loading] = [value, error, false];
      };
      this.loading = true;
      load().then(setResult, (error: unknown) => setResult(undefined, getErrorMessage(error)));
      return () => (isCurrent = false);
    });
  }
}

/** The busy flag and error message of an operation that the user starts. */
export class Action {
  busy = $state(false);
  error = $state<string>();

  /** If `operation` throws, sets `error` and resolves to undefined. */
  async run<Result>(operation: () => Promise<Result>): Promise<Result | undefined> {
    this.busy = true;
    this.error = undefined;
    try {
      return await operation();
    } catch (error) {
      this.error = getErrorMessage(error);
      return undefined;
    } finally {
      this.busy = false;
    }
  }
}
