import type { StartChild } from '../ml/tensor/child.ts';
import type { Device } from '../ml/tensor/devices.ts';
import { Embedder } from './embedder.ts';
import type { Inference } from './job-context.ts';
import { NetworkRunner } from './network-runner.ts';
import type { DatabaseHandle } from '../storage/handle.ts';

interface InferenceProcessOptions {
  startChild: StartChild;
  getProjectHandle(): DatabaseHandle;
  /** Called if a GPU fails and the CPU takes over. */
  onFallback(notice: string): void;
}

/** The processes that embed texts and run stored networks. Each starts on first use, and stops when idle. */
export class InferenceProcesses {
  readonly startChild: StartChild;
  readonly embedder: Embedder;
  /** What jobs and the engine call through their channel. */
  readonly functions: Inference;
  /** Undefined leaves the choice to a probe. */
  requestedDevice?: Device;
  readonly #networkRunner: NetworkRunner;

  constructor({ getProjectHandle, ...rest }: InferenceProcessOptions) {
    const options = { ...rest, getRequestedDevice: () => this.requestedDevice };
    this.startChild = options.startChild;
    this.embedder = new Embedder(options);
    this.#networkRunner = new NetworkRunner(options, getProjectHandle);
    this.functions = { embed: this.embedder.embed, runNetwork: this.#networkRunner.run };
  }

  async close(): Promise<void> {
    await Promise.all([this.embedder.close(), this.#networkRunner.close()]);
  }
}
