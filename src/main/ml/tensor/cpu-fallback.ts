import type { BirpcReturn } from 'birpc';
import type { StartChild } from './child.ts';
import { summariseError } from './device-probe.ts';
import { type Device, deviceNames } from './devices.ts';

interface FallbackOptions {
  /** Called after the CPU has succeeded where the GPU failed, which attributes the error to the GPU. */
  onFallback(notice: string): void;
  isCancelled(): boolean;
}

/** Runs on `device`, and again on the CPU if a GPU fails. */
export async function runWithCpuFallback<Result>(
  device: Device,
  run: (device: Device) => Promise<Result>,
  { onFallback, isCancelled }: FallbackOptions,
): Promise<Result> {
  try {
    return await run(device);
  } catch (error) {
    if (device === 'cpu' || isCancelled()) throw error;
    const result = await run('cpu');
    onFallback(`${deviceNames[device]} failed, so the CPU took over. ${summariseError(error)}`);
    return result;
  }
}

export interface FallbackChild<Service extends object> {
  /** `run` is passed `device` until a GPU has failed, and the CPU from then on. */
  call<Result>(
    device: Device,
    run: (service: BirpcReturn<Service, object>, device: Device) => Promise<Result>,
    signal?: AbortSignal,
  ): Promise<Result>;
  close(): Promise<void>;
}

/** An inference process that is replaced when a GPU fails, since its driver may have crashed or corrupted it. */
export function startFallbackChild<Service extends object>(
  startChild: StartChild,
  onFallback: FallbackOptions['onFallback'],
): FallbackChild<Service> {
  let child = startChild<Service>();
  let [hasGpuFailed, isClosed] = [false, false];
  return {
    call(requestedDevice, run, signal) {
      const runOn = (device: Device): ReturnType<typeof run> => {
        if (device !== requestedDevice && !hasGpuFailed) {
          hasGpuFailed = true;
          void child.close();
          child = startChild<Service>();
        }
        return child.call((service) => run(service, device), signal);
      };
      const isCancelled = (): boolean => isClosed || Boolean(signal?.aborted);
      return runWithCpuFallback(hasGpuFailed ? 'cpu' : requestedDevice, runOn, { onFallback, isCancelled });
    },
    close() {
      isClosed = true;
      return child.close();
    },
  };
}
