import { multiply } from './arithmetic.ts';
import type { Device } from './devices.ts';
import { Graph } from './graph.ts';
import { Program } from './program.ts';
import { listDevices } from './runtime.ts';

/** The device queries that the inference process serves. */
export interface DeviceService {
  listDevices(): Promise<Device[]>;
  /** Rejects unless the machine has a driver for `device`. */
  openDevice(device: Device): Promise<void>;
}

export const deviceService: DeviceService = {
  listDevices,
  async openDevice(device) {
    const doubled = multiply(new Graph().input('x', 'float32', [1]), 2);
    await (await Program.compile({ doubled }, { device })).release();
  },
};
