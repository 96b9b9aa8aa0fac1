import type { BirpcReturn } from 'birpc';
import type { StartChild } from '../ml/tensor/child.ts';
import type { DatabaseHandle } from '../storage/handle.ts';
import type { Inference } from './job-context.ts';
import type { JobChunk, JobDefinition, JobInput, JobResult } from './job-definition.ts';
import type { Job } from './job-registry.ts';
import type { JobHost, JobWorker } from './job-service.ts';
import { callInNewThread } from './supervisor.ts';

export interface JobRunOptions<Chunk> {
  job: Job;
  /** The open project, if there is one. */
  handle: DatabaseHandle | undefined;
  inference: Inference;
  onChunk?: (chunk: Chunk) => void | Promise<void>;
}

function createHostFunctions<Chunk>({ job, inference, onChunk }: JobRunOptions<Chunk>): JobHost {
  return {
    progress: (progress) => job.progress(progress),
    async emit(chunk) {
      job.signal.throwIfAborted();
      await onChunk?.(chunk as Chunk);
    },
    ...inference,
  };
}

/** Runs a job definition in an inference process of its own, where it may use ONNX Runtime. Cancelling ends the process. */
export async function runJobInProcess<Handler>(
  { name }: JobDefinition<Handler>,
  input: JobInput<Handler>,
  host: JobRunOptions<JobChunk<Handler>>,
  startChild: StartChild,
): Promise<JobResult<Handler>> {
  const child = startChild<JobWorker>(createHostFunctions(host));
  const result = await child
    .call((service) => service.runJob(name, input, host.handle), host.job.signal)
    .finally(child.close);
  return result as JobResult<Handler>;
}

/** Runs a job definition in a thread of its own. */
export function runJobInThread<Handler>(
  { name }: JobDefinition<Handler>,
  input: JobInput<Handler>,
  host: JobRunOptions<JobChunk<Handler>>,
): Promise<JobResult<Handler>> {
  return callInNewThread(
    { role: 'job' },
    createHostFunctions(host),
    (service: BirpcReturn<JobWorker, object>) =>
      service.runJob(name, input, host.handle) as Promise<JobResult<Handler>>,
    host.job.signal,
  );
}
