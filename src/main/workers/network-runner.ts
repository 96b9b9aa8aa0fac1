import { getErrorMessage, UserError } from '../../shared/errors.ts';
import type { RunNetwork } from '../tasks/predictors/trained-predictor.ts';
import { type FallbackChild, startFallbackChild } from '../ml/tensor/cpu-fallback.ts';
import { recordGpuFailure, selectDevice } from '../ml/tensor/device-selection.ts';
import type { Device } from '../ml/tensor/devices.ts';
import { IDLE_TIMEOUT_MS, type InferenceOptions } from './embedder.ts';
import type { NetworkService } from './network-service.ts';
import type { DatabaseHandle } from '../storage/handle.ts';

/** The batch size of a probe. A smaller call finishes on the CPU before a GPU has started, so it selects no device. */
const PROBE_TEXT_COUNT = 32;
/** The tolerance for a batch's probabilities, when a device is compared with the CPU. */
const PREDICTION_TOLERANCE = 0.01;

const getWorkloadKey = (modelName: string): string => `prediction ${modelName}`;

interface RunningModel {
  name: string;
  child: FallbackChild<NetworkService>;
  controller: AbortController;
  /** Undefined until a call is large enough to select one. */
  device?: Device;
}

/** The inference process that runs a session's neural models. It is started when first needed. */
export class NetworkRunner {
  readonly #options: InferenceOptions;
  readonly #getProjectHandle: () => DatabaseHandle;
  #running?: RunningModel;
  #idleTimer?: NodeJS.Timeout;
  #lastCall: Promise<unknown> = Promise.resolve();

  constructor(options: InferenceOptions, getProjectHandle: () => DatabaseHandle) {
    this.#options = options;
    this.#getProjectHandle = getProjectHandle;
  }

  run: RunNetwork = (name, texts, explain) => {
    const result = this.#lastCall.then(async () => {
      const handle = this.#getProjectHandle();
      clearTimeout(this.#idleTimer);
      try {
        const running = (this.#running ??= this.#start(name));
        if (running.name !== name) Object.assign(running, { name, device: undefined });
        running.device ??= this.#options.getRequestedDevice() ?? (await this.#selectDevice(running, handle, texts));
        const answers = await running.child.call(running.device ?? 'cpu', (service, device) =>
          service.answer({ handle, name, device }, texts, explain),
        );
        this.#idleTimer = setTimeout(() => this.close(), IDLE_TIMEOUT_MS).unref();
        return answers;
      } catch (error) {
        await this.close();
        throw error instanceof UserError ? new UserError(`${name} cannot run. ${getErrorMessage(error)}`) : error;
      }
    });
    this.#lastCall = result.catch(() => {});
    return result;
  };

  #start(name: string): RunningModel {
    const { startChild, getRequestedDevice, onFallback } = this.#options;
    const child = startFallbackChild<NetworkService>(startChild, (notice) => {
      if (!getRequestedDevice()) recordGpuFailure(getWorkloadKey(running.name), notice);
      onFallback(notice);
    });
    const running: RunningModel = { name, child, controller: new AbortController() };
    return running;
  }

  async #selectDevice(
    { name, controller }: RunningModel,
    handle: DatabaseHandle,
    texts: string[],
  ): Promise<Device | undefined> {
    if (texts.length < PROBE_TEXT_COUNT) return undefined;
    const choice = await selectDevice<NetworkService>(
      {
        key: getWorkloadKey(name),
        tolerance: PREDICTION_TOLERANCE,
        probe: (service, device) => service.probePrediction({ handle, name, device }, texts.slice(0, PROBE_TEXT_COUNT)),
      },
      { startChild: this.#options.startChild, signal: controller.signal },
    );
    return choice.device;
  }

  async close(): Promise<void> {
    const running = this.#running;
    this.#running = undefined;
    clearTimeout(this.#idleTimer);
    running?.controller.abort();
    await running?.child.close();
  }
}
