import { type Encoder, openEncoder } from '../ml/encoders/encoder.ts';
import { findEncoder } from '../ml/encoders/installed.ts';
import { getVectorCacheKey } from '../tasks/vectors.ts';
import type { StartChild } from '../ml/tensor/child.ts';
import type { Device, DeviceChoice } from '../ml/tensor/devices.ts';

/** An inference process uses hundreds of megabytes and is usually idle, so it stops after this timeout. */
export const IDLE_TIMEOUT_MS = 60_000;

export interface InferenceOptions {
  startChild: StartChild;
  /** Undefined leaves the choice to a probe. */
  getRequestedDevice(): Device | undefined;
  /** Called if a GPU fails and the CPU takes over. */
  onFallback(notice: string): void;
}

interface RunningEncoder {
  controller: AbortController;
  encoder: Promise<Encoder>;
  pendingCallCount: number;
  idleTimer?: NodeJS.Timeout;
}

/** The session's inference processes: one for each encoder in use, started when a text is first embedded. */
export class Embedder {
  readonly #options: InferenceOptions;
  readonly #running = new Map<string, RunningEncoder>();
  readonly #devices = new Map<string, DeviceChoice>();

  constructor(options: InferenceOptions) {
    this.#options = options;
  }

  embed = async (name: string, texts: string[]): Promise<Float32Array[]> => {
    const key = getVectorCacheKey(name);
    const running = this.#running.get(key) ?? this.#start(name, key);
    clearTimeout(running.idleTimer);
    running.pendingCallCount++;
    try {
      const encoder = await running.encoder;
      const vectors = await encoder.embed(texts, running.controller.signal);
      this.#devices.set(key, encoder.device);
      return vectors;
    } catch (error) {
      this.#devices.delete(key);
      await this.#stop(key, running);
      throw error;
    } finally {
      if (!--running.pendingCallCount)
        running.idleTimer = setTimeout(() => this.#stop(key, running), IDLE_TIMEOUT_MS).unref();
    }
  };

  /** The device that this encoder runs on, and why. It starts the encoder if that is not known yet. */
  async device(name: string): Promise<DeviceChoice> {
    const key = getVectorCacheKey(name);
    if (!this.#devices.has(key)) await this.embed(name, []);
    return this.#devices.get(key)!;
  }

  async close(): Promise<void> {
    await Promise.all([...this.#running].map(([key, running]) => this.#stop(key, running)));
  }

  #start(name: string, key: string): RunningEncoder {
    const controller = new AbortController();
    const { startChild, getRequestedDevice, onFallback } = this.#options;
    const options = { startChild, signal: controller.signal, device: getRequestedDevice(), onFallback };
    const running = { controller, encoder: openEncoder(findEncoder(name), options), pendingCallCount: 0 };
    this.#running.set(key, running);
    return running;
  }

  async #stop(key: string, running: RunningEncoder): Promise<void> {
    if (this.#running.get(key) === running) this.#running.delete(key);
    running.controller.abort();
    // If opening failed, the caller already has the error, and no process is left.
    await (await running.encoder.catch(() => undefined))?.close();
  }
}
