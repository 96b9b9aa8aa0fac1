/** By ONNX Runtime's name for the provider. */
export const deviceNames = { cpu: 'CPU', webgpu: 'WebGPU', dml: 'DirectML', coreml: 'Core ML', cuda: 'CUDA' };

export type Device = keyof typeof deviceNames;

export interface DeviceChoice {
  device: Device;
  name: string;
  /** What each device did in the probe, such as `CPU took 52 ms; WebGPU took 4 ms`. */
  reason: string;
}

export function createChoice(device: Device, reason: string): DeviceChoice {
  return { device, name: deviceNames[device], reason };
}
