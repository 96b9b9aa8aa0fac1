// The entry script of the inference process, the only one that loads ONNX Runtime.
import { constants, getPriority, setPriority } from 'node:os';
import type { BirpcReturn } from 'birpc';
import { createEncoderService } from './ml/encoders/service.ts';
import { type JobHost, createJobService, type JobWorker } from './workers/job-service.ts';
import { createNetworkService } from './workers/network-service.ts';
import { deviceService } from './ml/tensor/device-service.ts';
import { jobDefinitions } from './job-definitions.ts';
import { openChannel, type Transport } from './workers/channel.ts';

/** The port that Electron provides to a utility process instead of Node's IPC channel. */
interface ParentPort {
  postMessage(message: unknown): void;
  on(event: 'message', listener: (event: { data: unknown }) => void): void;
}

const { parentPort } = process as { parentPort?: ParentPort };
const transport: Transport = parentPort
  ? {
      post: (message) => parentPort.postMessage(message),
      onMessage: (listener) => parentPort.on('message', ({ data }) => listener(data)),
    }
  : { post: (message) => process.send?.(message as object), onMessage: (listener) => process.on('message', listener) };

// A killed parent cannot end this process. Runs are synchronous, so this never fires in the middle of one.
process.on('disconnect', () => process.exit());
// Runs below the priority of labelling. Only an administrator may raise a priority, so a lower one is kept.
setPriority(Math.max(getPriority(), constants.priority.PRIORITY_BELOW_NORMAL));
const services = {
  ...deviceService,
  ...createEncoderService(),
  ...createNetworkService(),
  ...createJobService(jobDefinitions, () => host),
};
const host: BirpcReturn<JobHost, JobWorker> = openChannel<JobHost, JobWorker>(transport, services);
