// The worker's side of a job.
import type { MessagePort } from 'node:worker_threads';
import type { BirpcReturn } from 'birpc';
import { CANCELLED, UserError } from '../../shared/errors.ts';
import type { Progress } from '../../shared/progress.ts';
import { type Cache, openCache } from '../storage/cache.ts';
import { type ProjectReader, readProject } from '../storage/file.ts';
import type { DatabaseHandle } from '../storage/handle.ts';
import { openChannel, createPortTransport } from './channel.ts';
import type { Inference, JobContext } from './job-context.ts';
import type { JobDefinition } from './job-definition.ts';

const PROGRESS_INTERVAL_MS = 80;

export interface JobHost extends Inference {
  progress(progress: Progress): void;
  emit(chunk: unknown): void | Promise<void>;
}

export interface JobWorker {
  runJob(name: string, input: unknown, handle: DatabaseHandle | undefined): Promise<unknown>;
  cancelJob(): void;
}

/** `getChannel` gives the channel that these functions are served on. */
export function createJobService(
  definitions: Map<string, JobDefinition>,
  getChannel: () => BirpcReturn<JobHost, JobWorker>,
): JobWorker {
  const controller = new AbortController();
  return {
    cancelJob: () => controller.abort(new UserError(CANCELLED)),
    async runJob(name, input, handle): Promise<unknown> {
      const host = getChannel();
      let project: ProjectReader | undefined;
      let cache: Cache | undefined;
      let lastProgress = { time: 0, step: undefined as string | undefined };
      const context: JobContext<unknown> = {
        signal: controller.signal,
        get project() {
          return (project ??= readProject(handle!));
        },
        get cache() {
          return (cache ??= openCache(handle!));
        },
        progress(progress) {
          if (progress.step === lastProgress.step && performance.now() - lastProgress.time < PROGRESS_INTERVAL_MS)
            return;
          lastProgress = { time: performance.now(), step: progress.step };
          void host.progress.asEvent(progress);
        },
        emit: (chunk) => host.emit(chunk),
        embed: (encoder, texts) => host.embed(encoder, texts),
        runNetwork: (name, texts, explain) => host.runNetwork(name, texts, explain),
      };
      try {
        const handler = (await definitions.get(name)!.load()) as (
          input: unknown,
          context: JobContext<unknown>,
        ) => unknown;
        return await handler(input, context);
      } finally {
        project?.close();
        cache?.close();
      }
    },
  };
}

export function serveJob(port: MessagePort, definitions: Map<string, JobDefinition>): void {
  const host: BirpcReturn<JobHost, JobWorker> = openChannel(
    createPortTransport(port),
    createJobService(definitions, () => host),
  );
}
