import { measureMilliseconds, type ProbeResult } from '../tensor/device-probe.ts';
import type { Device } from '../tensor/devices.ts';
import { loadRuntime } from '../tensor/runtime.ts';
import { toEncoderError } from './files.ts';
import { type EmbedTexts, loadModel } from './model.ts';
import { CALIBRATION_TEXT } from './sample.ts';

/** As many abstracts as fill one batch on a GPU. */
const PROBE_TEXT_COUNT = 32;

export interface EncoderLocation {
  name: string;
  folder: string;
}

/** What the inference process does for its parent. A process serves one encoder on one device, loaded on first use. */
export interface EncoderService {
  probeEncoder(encoder: EncoderLocation, device: Device): Promise<ProbeResult>;
  embed(encoder: EncoderLocation, device: Device, requestId: number, texts: string[]): Promise<Float32Array[]>;
  /** Stops that request before its next batch. */
  cancel(requestId: number): void;
}

async function loadAndTest({ name, folder: directory }: EncoderLocation, device: Device): Promise<EmbedTexts> {
  await loadRuntime();
  try {
    const embed = await loadModel(directory, device);
    await embed(['cough']);
    return embed;
  } catch (error) {
    throw toEncoderError(name, error);
  }
}

export function createEncoderService(): EncoderService {
  const controllers = new Map<number, AbortController>();
  let loading: Promise<EmbedTexts> | undefined;
  return {
    async probeEncoder(encoder, device) {
      const embed = await (loading ??= loadAndTest(encoder, device));
      // The lengths differ, so that a device that mishandles padding gives other results.
      const texts = Array.from({ length: PROBE_TEXT_COUNT }, (_, index) => CALIBRATION_TEXT.slice(8 * index));
      const outputs = await embed(texts);
      return { outputs, milliseconds: await measureMilliseconds(() => embed(texts)) };
    },
    async embed(encoder, device, requestId, texts) {
      const controller = new AbortController();
      controllers.set(requestId, controller);
      try {
        const embed = await (loading ??= loadAndTest(encoder, device));
        return await embed(texts, controller.signal);
      } finally {
        controllers.delete(requestId);
      }
    },
    cancel: (requestId) => controllers.get(requestId)?.abort(),
  };
}
