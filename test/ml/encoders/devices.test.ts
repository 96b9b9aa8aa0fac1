import { expect, onTestFinished, test, vi } from 'vitest';
import { chooseDevice, compareDevices } from '../../../src/main/ml/tensor/device-probe.ts';

const probeResult =
  (milliseconds, outputs = [3, 4]) =>
  async () => ({ milliseconds, outputs: [Float32Array.from(outputs)] });

function startComparison(probes) {
  const closedDevices = [];
  const startProbe = (device) => ({ result: probes[device](), close: async () => void closedDevices.push(device) });
  const choice = compareDevices(Object.keys(probes).slice(1), startProbe, 0.1).then(chooseDevice);
  return { choice, closedDevices };
}

test('the fastest device is chosen, and every probe is closed', async () => {
  const { choice, closedDevices } = startComparison({
    cpu: probeResult(40),
    dml: probeResult(8, [3, 4.4]),
    webgpu: probeResult(12),
    cuda: () => Promise.reject(new Error('no driver\nat line 2')),
  });
  expect(await choice).toEqual({
    device: 'dml',
    name: 'DirectML',
    reason: 'In a timed probe, CPU took 40 ms; DirectML took 8 ms; WebGPU took 12 ms; CUDA failed (no driver).',
  });
  expect(closedDevices).toEqual(['cpu', 'dml', 'webgpu', 'cuda']);
});

// The CPU's output has length 5, so the tolerance of 0.1 allows an error of 0.5.
test.each([[[3, 4.6]], [[3, NaN]], [[3, Infinity]], [[3]]])(
  'a faster device that gives %j is rejected',
  async (outputs) => {
    const { choice } = startComparison({ cpu: probeResult(40), coreml: probeResult(1, outputs) });
    expect(await choice).toMatchObject({
      device: 'cpu',
      reason: expect.stringContaining('Core ML gave results that differ'),
    });
  },
);

test('a GPU that is barely faster is not selected', async () => {
  expect((await startComparison({ cpu: probeResult(24), webgpu: probeResult(21) }).choice).device).toBe('cpu');
});

test('a device that hangs times out', async () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const { choice, closedDevices } = startComparison({ cpu: probeResult(40), webgpu: () => new Promise(() => {}) });
  await vi.runAllTimersAsync();
  expect(await choice).toMatchObject({ device: 'cpu', reason: expect.stringContaining('too slow') });
  expect(closedDevices).toEqual(['cpu', 'webgpu']);
});
