// Starts, cancels and restarts every worker thread and inference process.
import { Worker } from 'node:worker_threads';
import type { BirpcReturn } from 'birpc';
import { UserError } from '../../shared/errors.ts';
import type { Child, StartChild } from '../ml/tensor/child.ts';
import { getEntryPath } from '../paths.ts';
import type { DatabaseHandle } from '../storage/handle.ts';
import { createPortTransport, openChannel } from './channel.ts';
import type { Launched, Launcher } from './launcher.ts';

/** The first variable stops ONNX Runtime's uploader. Only the second stops its Event Tracing for Windows provider. */
const TELEMETRY_OPT_OUT = { ORT_DISABLE_TELEMETRY: '1', ORT_RUNNING_UNIT_TESTS: '1' };
/** Without a limit, each thread's young generation grows to about 190 MB and is no faster for it. */
const THREAD_RESOURCE_LIMITS = { maxYoungGenerationSizeMb: 24 };
/** How long a cancelled call has to clean up before its thread is terminated. */
const CANCEL_TIMEOUT_MS = 1500;

const THREAD_EXIT_MESSAGES = {
  closed: 'The background work was stopped.',
  crashed: 'The background work was stopped.',
};
const PROCESS_EXIT_MESSAGES = {
  closed: 'The inference process was closed.',
  crashed: 'The inference process stopped unexpectedly. The machine may be short of memory.',
};

/** Selects what a thread serves. The entry script reads it from `workerData`. */
export type WorkerRole = { role: 'job' | 'lookup' } | { role: 'engine'; handle: DatabaseHandle };

type Remote<Service extends object> = BirpcReturn<Service, object>;

interface SupervisedChild<Service extends object> extends Child<Service> {
  remote: Remote<Service>;
  /** `listener` is passed the error that rejects the pending calls, and runs before their callers resume. */
  onExit(listener: (error: unknown) => void): void;
}

interface Thread<Service extends object> extends SupervisedChild<Service> {
  worker: Worker;
}

function superviseChild<Service extends object>(
  launched: Launched,
  functions: object,
  exitMessages: { closed: string; crashed: string },
): SupervisedChild<Service> {
  const remote = openChannel<Service, object>(launched, functions);
  let exitMessage = exitMessages.crashed;
  let exitError: unknown;
  const exited = new Promise((resolve) => launched.onExit(resolve)).then((uncaughtError) => {
    exitError = uncaughtError ?? new UserError(exitMessage);
    remote.$close(exitError as Error);
    return exitError;
  });
  return {
    remote,
    onExit: (listener) => void exited.then(listener),
    call: (run, signal) =>
      new Promise((resolve, reject) => {
        signal?.throwIfAborted();
        const abort = (): void => reject(signal?.reason);
        signal?.addEventListener('abort', abort);
        run(remote)
          .then(resolve, (error: unknown) => reject(exitError ?? error))
          .finally(() => signal?.removeEventListener('abort', abort));
      }),
    async close() {
      exitMessage = exitMessages.closed;
      launched.kill();
      await exited;
    },
  };
}

/** Returns the function that starts inference processes with `launch`. ml/ is given it, and starts none itself. */
export function createChildStarter(launch: Launcher): StartChild {
  return (functions = {}) => {
    // ONNX Runtime reads these as it loads. On Windows it would not see a value that the child set for itself.
    const launched = launch(getEntryPath('inference'), { ...process.env, ...TELEMETRY_OPT_OUT });
    return superviseChild(launched, functions, PROCESS_EXIT_MESSAGES);
  };
}

function startThread<Service extends object>(role: WorkerRole, functions: object): Thread<Service> {
  const worker = new Worker(getEntryPath('worker'), { workerData: role, resourceLimits: THREAD_RESOURCE_LIMITS });
  let uncaughtError: unknown;
  worker.on('error', (error) => (uncaughtError ??= error));
  const launched: Launched = {
    ...createPortTransport(worker),
    onExit: (listener) => worker.once('exit', () => listener(uncaughtError)),
    kill: () => void worker.terminate(),
  };
  return { ...superviseChild<Service>(launched, functions, THREAD_EXIT_MESSAGES), worker };
}

/**
 * Makes one call in a new thread, and settles once that thread is gone. When `signal` aborts, the thread's `cancelJob`
 * is called, and the thread is terminated if the call has not ended after `CANCEL_TIMEOUT_MS`.
 */
export async function callInNewThread<Service extends { cancelJob(): void }, Result>(
  role: WorkerRole,
  functions: object,
  run: (service: Remote<Service>) => Promise<Result>,
  signal: AbortSignal,
): Promise<Result> {
  signal.throwIfAborted();
  const thread = startThread<Service>(role, functions);
  let timer: NodeJS.Timeout | undefined;
  const cancel = (): void => {
    (thread.remote as Remote<{ cancelJob(): void }>).cancelJob().catch(() => {});
    timer = setTimeout(thread.close, CANCEL_TIMEOUT_MS);
  };
  signal.addEventListener('abort', cancel);
  try {
    return await thread.call(run);
  } catch (error) {
    signal.throwIfAborted();
    throw error;
  } finally {
    signal.removeEventListener('abort', cancel);
    clearTimeout(timer);
    await thread.close();
  }
}

interface RestartableThreadOptions {
  /** What the thread may call. */
  functions?: object;
  /** Called if the thread ends other than by `stop`. */
  onCrash?(error: unknown): void;
  /** If true, the thread keeps the process alive only during a `call`. */
  unrefWhenIdle?: boolean;
}

/** A long-lived thread. It starts on first use, and again on the first use after a crash or a `stop`. */
export class RestartableThread<Service extends object> {
  readonly #role: WorkerRole;
  readonly #options: RestartableThreadOptions;
  #thread?: Thread<Service>;
  #pendingCallCount = 0;

  constructor(role: WorkerRole, options: RestartableThreadOptions) {
    this.#role = role;
    this.#options = options;
  }

  get isRunning(): boolean {
    return this.#thread !== undefined;
  }

  /** The thread's functions. Reading it starts the thread. */
  get remote(): Remote<Service> {
    return this.#ensureStarted().remote;
  }

  async call<Result>(run: (service: Remote<Service>) => Promise<Result>): Promise<Result> {
    const thread = this.#ensureStarted();
    this.#pendingCallCount++;
    thread.worker.ref();
    try {
      return await thread.call(run);
    } finally {
      if (--this.#pendingCallCount === 0 && this.#options.unrefWhenIdle) this.#thread?.worker.unref();
    }
  }

  async stop(): Promise<void> {
    const thread = this.#thread;
    this.#thread = undefined;
    await thread?.close();
  }

  #ensureStarted(): Thread<Service> {
    if (this.#thread) return this.#thread;
    const thread = startThread<Service>(this.#role, this.#options.functions ?? {});
    thread.onExit((error) => {
      if (this.#thread !== thread) return;
      this.#thread = undefined;
      this.#options.onCrash?.(error);
    });
    return (this.#thread = thread);
  }
}
