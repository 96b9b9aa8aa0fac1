import type { StartChild } from '../tensor/child.ts';
import { startFallbackChild } from '../tensor/cpu-fallback.ts';
import { recordGpuFailure, selectDevice, type Workload } from '../tensor/device-selection.ts';
import { createChoice, type Device, type DeviceChoice } from '../tensor/devices.ts';
import { listEncoderFiles } from './files.ts';
import type { EncoderLocation, EncoderService } from './service.ts';

/** A cosine of 0.989 between unit vectors. The CPU's own int8 layers may be 0.995 from full precision. */
const EMBEDDING_TOLERANCE = 0.15;

export interface Encoder {
  name: string;
  /** The length of each vector. */
  size: number;
  device: DeviceChoice;
  /** One vector of unit length for each text. A few dozen texts a call keep the device busy. */
  embed(texts: string[], signal?: AbortSignal): Promise<Float32Array[]>;
  /** Ends the inference process, even in the middle of a run. */
  close(): Promise<void>;
}

export interface OpenOptions {
  startChild: StartChild;
  /** By default, the fastest. */
  device?: Device;
  signal?: AbortSignal;
  /** Called if a GPU fails and the CPU takes over. */
  onFallback?(notice: string): void;
}

/** `stamp` is that of `InstalledEncoder`, so a change to the encoder's files calls for a new probe. */
export function getEmbeddingWorkload({
  name,
  folder: directory,
  stamp = '',
}: EncoderLocation & { stamp?: string }): Workload<EncoderService> {
  return {
    key: `embedding ${directory} ${stamp}`,
    tolerance: EMBEDDING_TOLERANCE,
    probe: (service, device) => service.probeEncoder({ name, folder: directory }, device),
  };
}

/** Starts an inference process for the encoder that `findEncoder` gave. */
export async function openEncoder(
  installed: EncoderLocation & { stamp?: string },
  { startChild, device, signal, onFallback }: OpenOptions,
): Promise<Encoder> {
  const { name, folder: directory } = installed;
  listEncoderFiles(directory, name);
  const workload = getEmbeddingWorkload(installed);
  let choice = device
    ? createChoice(device, 'It was requested.')
    : await selectDevice(workload, { startChild, signal });
  const child = startFallbackChild<EncoderService>(startChild, (notice) => {
    choice = createChoice('cpu', notice);
    if (!device) recordGpuFailure(workload.key, notice);
    onFallback?.(notice);
  });

  let requestCount = 0;
  async function embed(texts: string[], signal?: AbortSignal): Promise<Float32Array[]> {
    const requestId = requestCount++;
    try {
      return await child.call(
        choice.device,
        (service, device) => service.embed({ name, folder: directory }, device, requestId, texts),
        signal,
      );
    } catch (error) {
      // The process may be gone already, and then there is nothing to cancel.
      if (signal?.aborted) child.call('cpu', (service) => service.cancel(requestId)).catch(() => {});
      throw error;
    }
  }

  try {
    const [{ length: size }] = await embed(['cough'], signal);
    return {
      name,
      size,
      get device() {
        return choice;
      },
      embed,
      close: child.close,
    };
  } catch (error) {
    await child.close();
    throw error;
  }
}
