import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { openEncoder } from '../../../src/main/ml/encoders/encoder.ts';
import { writeCountingEncoder } from '../../support/encoder.ts';
import { createTempDirectory } from '../../support/directories.ts';
import { simulateGpu } from '../../support/simulated-gpu.ts';
import { runCli, startSession } from '../../support/session.ts';
import { predictTexts, small, createTopicProject } from './support.ts';
import { tinyCases } from './transformer-parity.ts';
import { createChildStarter } from '../../../src/main/workers/supervisor.ts';

beforeEach(() => void vi.stubEnv('ASSAY_HOME', createTempDirectory()));
afterEach(() => void vi.unstubAllEnvs());

/** The distinct calls since it was last called, without those that list the devices. */
const takeCalls = (gpu) => [...new Set(gpu.calls.splice(0))].filter((call) => !/^(listDevices|openDevice)/.test(call));

test("an encoder's device is remembered until the driver changes, and must then be correct", async () => {
  const gpu = simulateGpu();
  const installed = { name: 'counting', folder: writeCountingEncoder(createTempDirectory()) };
  async function openAndClose() {
    const encoder = await openEncoder(installed, { startChild: createChildStarter(gpu.launch) });
    await encoder.close();
    return encoder.device;
  }
  const choice = await openAndClose();
  expect(choice.reason).toBe('In a timed probe, CPU took 100 ms; WebGPU took 1 ms.');
  expect(takeCalls(gpu)).toEqual(['probeEncoder cpu', 'probeEncoder webgpu', 'embed webgpu']);
  expect(await openAndClose()).toEqual(choice);
  expect(gpu.calls.splice(0)).toEqual(['embed webgpu']);

  vi.stubEnv('VK_DRIVER_FILES', 'another-driver.json');
  gpu.isIncorrect = true;
  expect(await openAndClose()).toMatchObject({ device: 'cpu', reason: expect.stringContaining('differ') });
});

test('the CPU finishes an embedding if the GPU crashes, and is chosen from then on', async () => {
  const gpu = simulateGpu();
  const installed = { name: 'counting', folder: writeCountingEncoder(createTempDirectory()) };
  const onFallback = vi.fn();
  const encoder = await openEncoder(installed, { startChild: createChildStarter(gpu.launch), onFallback });
  const expected = await encoder.embed(['fever']);
  gpu.crashesOn = 'embed';
  expect(await encoder.embed(['fever'])).toEqual(expected);
  await encoder.close();
  expect(onFallback).toHaveBeenCalledExactlyOnceWith(expect.stringContaining('WebGPU failed, so the CPU took over'));
  takeCalls(gpu);
  await (await openEncoder(installed, { startChild: createChildStarter(gpu.launch) })).close();
  expect(takeCalls(gpu)).toEqual(['embed cpu']);
});

test('training and bulk prediction use the fastest device, and a requested device needs no probe', async () => {
  const gpu = simulateGpu();
  const project = await createTopicProject(30);
  const { api, session, notes, path, folder: directory } = project;
  session.host.launch = gpu.launch;
  const { report } = await api.models.train({ ...small, device: 'auto' });
  expect(report[0]).toContain('The fastest device is WebGPU');
  expect(takeCalls(gpu).slice(0, 3)).toEqual(['probeTraining cpu', 'probeTraining webgpu', 'runJob webgpu']);

  const texts = notes.map(({ text }) => text);
  await api.projects.open({ path });
  takeCalls(gpu);
  await predictTexts(project, texts[0]);
  expect(takeCalls(gpu)).toEqual(['answer cpu']);
  const expected = await predictTexts(project, ...texts);
  expect(takeCalls(gpu)).toEqual(['probePrediction cpu', 'probePrediction webgpu', 'answer webgpu']);

  await api.projects.open({ path });
  await api.devices.use({ device: 'cpu' });
  expect(await predictTexts(project, ...texts)).toEqual(expected);
  expect(takeCalls(gpu)).toEqual(['answer cpu']);

  const file = join(directory, 'one.jsonl');
  writeFileSync(file, JSON.stringify({ id: 'x0', text: texts[0] }));
  const missingDevice = process.platform === 'darwin' ? 'dml' : 'coreml';
  for (const command of [
    ['predict', path, file],
    ['queue', path],
  ]) {
    const { status, stdout, stderr } = await runCli(...command, '--device', missingDevice);
    expect({ status, hasOutput: Boolean(stdout) }).toEqual({ status: 0, hasOutput: true });
    expect(stderr).toContain('failed, so the CPU took over');
  }
});

test('the diagnosis covers each network and encoder, and names a device that is incorrect', async () => {
  const gpu = simulateGpu();
  const { api, session } = startSession();
  await api.encoders.add({ source: tinyCases.ELECTRA.folder });
  session.host.launch = gpu.launch;
  gpu.isIncorrect = true;
  const { gpus, workloads } = await api.devices.diagnose();
  expect(gpus).toEqual(['webgpu']);
  expect(workloads.map(({ title }) => title)).toEqual([
    'Training Text CNN',
    'Training EECAN',
    'Embedding with electra',
    'Fine-tuning one layer of electra',
  ]);
  for (const { reports, selectedDevice } of workloads) {
    expect([selectedDevice, ...reports.map(({ status }) => status)]).toEqual(['cpu', 'correct', 'incorrect']);
  }
});

test('doctor prints the speed of each device', async () => {
  const { status, stdout } = await runCli('doctor');
  expect(status).toBe(0);
  expect(stdout).toMatch(/Training EECAN\n[*-] CPU +[\d.]+ ms +1\.0x +reference/);
});
