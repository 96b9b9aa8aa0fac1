// Runs the same work on each device, and compares their results and their times.
import { getErrorMessage } from '../../../shared/errors.ts';
import { createChoice, type Device, type DeviceChoice, deviceNames } from './devices.ts';
import type { Weights } from './graph.ts';

/** Shaders are compiled on first use, so a GPU's timeout is the duration of the CPU's probe plus this. */
const SHADER_TIMEOUT_MS = 20_000;
/** A GPU also takes time to start, so it is chosen only if it is this many times as fast as the CPU. */
const MIN_SPEED_UP = 1.2;
const MIN_TIMED_MS = 200;

export interface ProbeResult {
  /** For one batch, after the warm-up. */
  milliseconds: number;
  /** Each is compared with the CPU's. */
  outputs: Float32Array[];
}

/** A probe in a process of its own, so that a driver that hangs or crashes affects no other device. */
export interface RunningProbe {
  result: Promise<ProbeResult>;
  close(): Promise<void>;
}

export type DeviceReport = { device: Device } & (
  | { status: 'correct' | 'incorrect'; milliseconds: number; relativeError: number }
  | { status: 'failed'; error: string }
  | { status: 'timeout' }
);

/** The mean time of `runBatch`, which is repeated until the clock's resolution and one slow run no longer matter. */
export async function measureMilliseconds(runBatch: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  let runCount = 0;
  do {
    await runBatch();
    runCount++;
  } while (performance.now() - start < MIN_TIMED_MS);
  return (performance.now() - start) / runCount;
}

/** The outputs are the loss of one training step and its change to the weights. That step is also the warm-up. */
export async function probeSteps(
  initialWeights: Weights,
  takeStep: () => Promise<number>,
  readWeights: () => Promise<Weights>,
): Promise<ProbeResult> {
  const loss = await takeStep();
  const entries = Object.entries(await readWeights());
  const changes = new Float32Array(entries.reduce((total, [, { length }]) => total + length, 0));
  let offset = 0;
  for (const [name, weights] of entries) {
    const initial = initialWeights[name];
    for (let index = 0; index < weights.length; index++) changes[offset++] = weights[index] - initial[index];
  }
  return {
    outputs: [Float32Array.of(loss), changes],
    milliseconds: await measureMilliseconds(takeStep),
  };
}

/** ‖actual − expected‖ / ‖expected‖. It is NaN if `actual` holds a NaN or is too short. */
function computeRelativeError(actual: Float32Array | undefined, expected: Float32Array): number {
  let [squaredError, squaredNorm] = [0, Number.MIN_VALUE];
  expected.forEach((value, index) => {
    squaredError += ((actual?.[index] ?? NaN) - value) ** 2;
    squaredNorm += value ** 2;
  });
  return Math.sqrt(squaredError / squaredNorm);
}

/** Probes the CPU, whose failure is thrown, and then each of `gpus`. `tolerance` is the largest relative error allowed. */
export async function compareDevices(
  gpus: Device[],
  startProbe: (device: Device) => RunningProbe,
  tolerance: number,
): Promise<DeviceReport[]> {
  const start = performance.now();
  const cpuProbe = startProbe('cpu');
  const reference = await cpuProbe.result.finally(cpuProbe.close);
  const timeoutMs = performance.now() - start + SHADER_TIMEOUT_MS;
  const createReport = (device: Device, { milliseconds, outputs }: ProbeResult): DeviceReport => {
    const errors = reference.outputs.map((expected, index) => computeRelativeError(outputs[index], expected));
    const relativeError = Math.max(...errors);
    return { device, status: relativeError <= tolerance ? 'correct' : 'incorrect', milliseconds, relativeError };
  };

  const reports = [createReport('cpu', reference)];
  for (const device of gpus) {
    const probe = startProbe(device);
    const { promise, resolve } = Promise.withResolvers<DeviceReport>();
    const timer = setTimeout(resolve, timeoutMs, { device, status: 'timeout' });
    probe.result.then(
      (result) => resolve(createReport(device, result)),
      (error) => resolve({ device, status: 'failed', error: summariseError(error) }),
    );
    reports.push(await promise);
    clearTimeout(timer);
    await probe.close();
  }
  return reports;
}

/** Truncates the message of `error`, since a driver's can be thousands of characters long. */
export function summariseError(error: unknown): string {
  return getErrorMessage(error).split('\n')[0].slice(0, 200);
}

function describeReport(report: DeviceReport): string {
  const name = deviceNames[report.device];
  if (report.status === 'failed') return `${name} failed (${report.error})`;
  if (report.status === 'timeout') return `${name} was too slow to finish`;
  if (report.status === 'incorrect') return `${name} gave results that differ from the CPU's`;
  return `${name} took ${Math.round(report.milliseconds)} ms`;
}

/** The fastest of the devices whose results are correct. */
export function chooseDevice(reports: DeviceReport[]): DeviceChoice {
  const getCost = (report: DeviceReport): number =>
    report.status === 'correct' ? report.milliseconds * (report.device === 'cpu' ? 1 : MIN_SPEED_UP) : Infinity;
  const { device } = reports.reduce((fastest, report) => (getCost(report) < getCost(fastest) ? report : fastest));
  return createChoice(device, `In a timed probe, ${reports.map(describeReport).join('; ')}.`);
}
