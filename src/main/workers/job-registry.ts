import { CANCELLED, UserError } from '../../shared/errors.ts';
import type { Progress } from '../../shared/progress.ts';
import { logError, logEvent } from '../logging.ts';

export interface JobView extends Progress {
  id: number;
  /** Lets a screen find its own job, such as `import`. */
  kind: string;
  title: string;
}

export interface Job {
  /** Aborted, with a `UserError` as the reason, when the job is cancelled. */
  signal: AbortSignal;
  /** Cheap enough to call for every record. */
  progress(progress: Progress): void;
}

/** The running jobs of one session, with their progress and cancellation. */
export class JobRegistry {
  readonly #running = new Map<number, { view: JobView; controller: AbortController; ended: Promise<unknown> }>();
  readonly #onChange: () => void;
  #lastId = 0;

  constructor(onChange: () => void) {
    this.#onChange = onChange;
  }

  /** `kind` is written to the log, so it must be a constant. `title` is not. */
  async run<Result>(kind: string, title: string, work: (job: Job) => Promise<Result>): Promise<Result> {
    const id = ++this.#lastId;
    const { promise: ended, resolve: end } = Promise.withResolvers<void>();
    const entry = { view: { id, kind, title }, controller: new AbortController(), ended };
    this.#running.set(id, entry);
    this.#onChange();
    const startTime = performance.now();
    const formatOutcome = (outcome: string): string =>
      `job ${kind} ${outcome} after ${Math.round(performance.now() - startTime)} ms`;
    logEvent(`job ${kind} started`);
    try {
      const result = await work({
        signal: entry.controller.signal,
        progress: (progress) => {
          entry.view = { ...progress, id, kind, title };
          this.#onChange();
        },
      });
      logEvent(formatOutcome('finished'));
      return result;
    } catch (error) {
      if (entry.controller.signal.aborted) logEvent(formatOutcome('cancelled'));
      else logError(formatOutcome('failed'), error);
      throw error;
    } finally {
      this.#running.delete(id);
      end();
      this.#onChange();
    }
  }

  list(): JobView[] {
    return [...this.#running.values()].map(({ view }) => view);
  }

  /** Resolves once the job has cleaned up after itself. */
  async cancel(id: number): Promise<void> {
    const entry = this.#running.get(id);
    entry?.controller.abort(new UserError(CANCELLED));
    await entry?.ended;
  }

  /** Cancels every job whose kind is not in `exemptKinds`. */
  async cancelAll(exemptKinds: string[] = []): Promise<void> {
    const jobs = this.list().filter(({ kind }) => !exemptKinds.includes(kind));
    await Promise.all(jobs.map(({ id }) => this.cancel(id)));
  }
}
