// Selects the device for a workload, and caches the choice. It runs outside the inference process.
import type { BirpcReturn } from 'birpc';
import { z } from 'zod';
import type { StartChild } from './child.ts';
import { readDeviceEntry, writeDeviceEntry } from './device-cache.ts';
import { chooseDevice, compareDevices, type DeviceReport, type ProbeResult } from './device-probe.ts';
import { createChoice, type Device, type DeviceChoice, deviceNames } from './devices.ts';
import type { DeviceService } from './device-service.ts';

const OPEN_TIMEOUT_MS = 30_000;
const GPU_LIST_KEY = 'available GPUs';

const deviceSchema = z.enum(Object.keys(deviceNames) as Device[]);
const choiceSchema = z.object({ device: deviceSchema, name: z.string(), reason: z.string() });

/** Work whose speed depends on the device, such as embedding with one encoder. */
export interface Workload<Service extends object> {
  /** Identifies the model and the batch's shape. */
  key: string;
  /** The largest relative error that a correct device shows against the CPU. */
  tolerance: number;
  probe(service: BirpcReturn<Service, object>, device: Device): Promise<ProbeResult>;
}

export interface SelectionOptions {
  startChild: StartChild;
  signal?: AbortSignal;
  /** Called on a cache miss, before the devices are probed. */
  onProbe?(): void;
}

async function canOpen(device: Device, { startChild, signal }: SelectionOptions): Promise<boolean> {
  const child = startChild<DeviceService>();
  const timer = setTimeout(child.close, OPEN_TIMEOUT_MS);
  const isOpened = await child
    .call((service) => service.openDevice(device), signal)
    .then(
      () => true,
      () => false,
    );
  clearTimeout(timer);
  await child.close();
  return isOpened;
}

/** The devices besides the CPU that this machine has a driver for. */
export async function listGpus(options: SelectionOptions): Promise<Device[]> {
  const { startChild, signal } = options;
  const cached = readDeviceEntry(GPU_LIST_KEY, z.array(deviceSchema));
  if (cached) return cached;
  const child = startChild<DeviceService>();
  const providers = await child.call((service) => service.listDevices(), signal).finally(child.close);
  const gpus: Device[] = [];
  for (const device of providers) if (device !== 'cpu' && (await canOpen(device, options))) gpus.push(device);
  signal?.throwIfAborted();
  writeDeviceEntry(GPU_LIST_KEY, gpus);
  return gpus;
}

/** Probes every device, even if there is only the CPU, and caches the choice. */
export async function probeWorkload<Service extends object>(
  workload: Workload<Service>,
  options: SelectionOptions,
): Promise<{ reports: DeviceReport[]; choice: DeviceChoice }> {
  const { startChild, signal, onProbe } = options;
  onProbe?.();
  const reports = await compareDevices(
    await listGpus(options),
    (device) => {
      const child = startChild<Service>();
      return { result: child.call((service) => workload.probe(service, device), signal), close: child.close };
    },
    workload.tolerance,
  );
  signal?.throwIfAborted();
  const choice = chooseDevice(reports);
  writeDeviceEntry(workload.key, choice);
  return { reports, choice };
}

/** The fastest device whose results match the CPU's. */
export async function selectDevice<Service extends object>(
  workload: Workload<Service>,
  options: SelectionOptions,
): Promise<DeviceChoice> {
  if (!(await listGpus(options)).length) return createChoice('cpu', 'This machine has no GPU that Assay can use.');
  return readDeviceEntry(workload.key, choiceSchema) ?? (await probeWorkload(workload, options)).choice;
}

/** Makes `selectDevice` choose the CPU for a workload that has failed on a GPU. */
export function recordGpuFailure(workloadKey: string, notice: string): void {
  writeDeviceEntry(workloadKey, createChoice('cpu', notice));
}
