import { setImmediate } from 'node:timers/promises';
import type { Cache } from '../storage/cache.ts';
import type { ProjectReader } from '../storage/file.ts';
import type { RunNetwork } from '../tasks/predictors/trained-predictor.ts';
import type { Embed } from '../tasks/vectors.ts';
import type { Job } from './job-registry.ts';

/** The calls that the host forwards to its inference processes. */
export interface Inference {
  embed: Embed;
  runNetwork: RunNetwork;
}

/** The context of a job handler in its thread or process. */
export interface JobContext<Chunk = never> extends Job, Inference {
  /** The open project, read-only, and its cache. Each is opened on first access. */
  readonly project: ProjectReader;
  readonly cache: Cache;
  /** Sends the host a bounded `chunk`, such as rows to write. Resolves once the host has processed it. */
  emit(chunk: Chunk): Promise<void>;
}

/** Yields to the event loop, then throws if `signal` is aborted. */
export async function yieldAndCheckAbort({ signal }: JobContext): Promise<void> {
  await setImmediate();
  signal.throwIfAborted();
}
