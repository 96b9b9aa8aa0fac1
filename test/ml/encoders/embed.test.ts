import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import * as fc from 'fast-check';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { openEncoder, type OpenOptions } from '../../../src/main/ml/encoders/encoder.ts';
import { batchByLength, splitIntoWindows } from '../../../src/main/ml/encoders/windows.ts';
import { installRealEncoder, writeCountingEncoder } from '../../support/encoder.ts';
import { softwareGpu } from '../../support/software-gpu.ts';
import { createTempDirectory } from '../../support/directories.ts';
import { forkLauncher, type Launched, type Launcher } from '../../../src/main/workers/launcher.ts';
import { createChildStarter } from '../../../src/main/workers/supervisor.ts';

const real = await installRealEncoder();
const createCountingLauncher = () => ({ name: 'counting', folder: writeCountingEncoder(createTempDirectory()) });
const withEnv =
  (extra: NodeJS.ProcessEnv): Launcher =>
  (script, env) =>
    forkLauncher(script, { ...env, ...extra });

async function openTestEncoder(
  model: { name: string; folder: string },
  { launch = forkLauncher, ...options }: Partial<OpenOptions> & { launch?: Launcher } = {},
) {
  const encoder = await openEncoder(model, { startChild: createChildStarter(launch), device: 'cpu', ...options });
  onTestFinished(encoder.close);
  return encoder;
}

function expectDirection(actual: Float32Array, expected: ArrayLike<number>, tolerance = 1e-6) {
  const length = Math.hypot(...Array.from(expected));
  expect(actual).toHaveLength(expected.length);
  expect(Math.max(...actual.map((value, index) => Math.abs(value - expected[index] / length)))).toBeLessThan(tolerance);
}

describe('windows', () => {
  test('hold every token once, in order, and are of nearly one length', () => {
    fc.assert(
      fc.property(fc.array(fc.nat(), { maxLength: 200, size: 'max' }), fc.integer({ min: 1, max: 40 }), (ids, max) => {
        const lengths = splitIntoWindows(ids, max).map((window) => window.length);
        expect(splitIntoWindows(ids, max).flat()).toEqual(ids);
        expect(Math.max(...lengths)).toBeLessThanOrEqual(Math.min(max, Math.min(...lengths) + 1));
      }),
    );
  });

  test('are batched with others of their length, within a budget', () => {
    const windows = [2, 12, 3, 5, 2, 4].map((length) => ({ tokens: new Array(length) }));
    const lengths = batchByLength(windows, 10).map((batch) => batch.map(({ tokens }) => tokens.length));
    expect(lengths).toEqual([[12], [5, 4], [3, 2, 2]]);
  });
});

describe('an encoder', () => {
  test('reads a long note to its last word, ignores padding, and keeps the order of the texts', async () => {
    const encoder = await openTestEncoder(createCountingLauncher());
    const [short, long, empty] = await encoder.embed(['Fever', `${'cough '.repeat(12)}rash`, '']);
    expect(encoder.size).toBe(4);
    expectDirection(short, [0, 1, 0, 1]);
    expectDirection(long, [12, 0, 1, 3]);
    expectDirection(empty, [0, 0, 0, 1]);
    expect(await encoder.embed([])).toEqual([]);
  });

  test('pools by the first token where its files ask for that', async () => {
    const model = createCountingLauncher();
    mkdirSync(join(model.folder, '1_Pooling'));
    writeFileSync(join(model.folder, '1_Pooling', 'config.json'), '{"pooling_mode_cls_token": true}');
    const [vector] = await (await openTestEncoder(model)).embed(['cough']);
    expectDirection(vector, [0, 0, 0, 1]);
  });

  test('says which device it chose and why, and starts every process with telemetry off', async () => {
    vi.stubEnv('ORT_DISABLE_TELEMETRY', undefined);
    onTestFinished(() => void vi.unstubAllEnvs());
    const launch = vi.fn(forkLauncher);
    const encoder = await openTestEncoder(createCountingLauncher(), { device: undefined, launch });
    expect(encoder.device.reason).toMatch(/CPU took \d+ ms; \w|has no GPU/);
    for (const name of ['ORT_DISABLE_TELEMETRY', 'ORT_RUNNING_UNIT_TESTS']) {
      expect(new Set(launch.mock.calls.map(([, env]) => env[name]))).toEqual(new Set(['1']));
    }
  });

  test('reports an error when ONNX Runtime cannot load', async () => {
    await expect(
      openTestEncoder(createCountingLauncher(), { launch: withEnv({ NODE_OPTIONS: '--no-addons' }) }),
    ).rejects.toMatchObject({
      name: 'UserError',
      message: expect.stringContaining('ONNX Runtime cannot load'),
    });
  });

  test('reports an error when its process dies', async () => {
    let child: Launched;
    const encoder = await openTestEncoder(createCountingLauncher(), {
      launch: (script, env) => (child = forkLauncher(script, env)),
    });
    child!.kill();
    await expect(encoder.embed(['cough'])).rejects.toThrow('stopped unexpectedly');
    await expect(encoder.embed(['cough'])).rejects.toThrow('stopped unexpectedly');
  });
});

describe('all-MiniLM-L6-v2', () => {
  const longWork = new Array(500).fill('A dry cough. '.repeat(60));

  test('gives the published embeddings, whatever shares their batch', async ({ skip }) => {
    skip(!!real.missing, real.missing);
    const encoder = await openTestEncoder(real);
    const [first, , second] = await encoder.embed([
      'This is an example sentence',
      'Night sweats and weight loss. '.repeat(80),
      'Each sentence is converted',
    ]);
    // The output of the model card's example, from sentence-transformers.
    [0.0676569, 0.0634959, 0.0487131].forEach((value, index) => expect(first[index]).toBeCloseTo(value, 5));
    expectDirection(second, (await encoder.embed(['Each sentence is converted']))[0], 1e-5);
  });

  test('can be cancelled in mid-run and used again, or closed in mid-run', async ({ skip }) => {
    skip(!!real.missing, real.missing);
    const encoder = await openTestEncoder(real);
    await expect(encoder.embed(longWork, AbortSignal.timeout(200))).rejects.toMatchObject({ name: 'TimeoutError' });
    expect(await encoder.embed(['cough'])).toHaveLength(1);

    const running = expect(encoder.embed(longWork)).rejects.toThrow('was closed');
    await encoder.close();
    await running;
  });

  test('leaves no process behind when its parent is killed in mid-run', async ({ skip }) => {
    skip(!!real.missing, real.missing);
    const source = (path: string) =>
      JSON.stringify(pathToFileURL(join(import.meta.dirname, '../../../src/main', path)));
    // The inference process inherits the parent's output, which therefore ends only when both are gone.
    const script = `
      import { fork } from 'node:child_process';
      import { openEncoder } from ${source('ml/encoders/encoder.ts')};
      import { createChildStarter } from ${source('workers/supervisor.ts')};
      const launch = (script, env) => {
        const child = fork(script, { env, execArgv: [], serialization: 'advanced' });
        return { post: (m) => child.send(m), onMessage: (l) => child.on('message', l), onExit() {} };
      };
      const encoder = await openEncoder(${JSON.stringify(real)}, { startChild: createChildStarter(launch), device: 'cpu' });
      encoder.embed(new Array(20).fill('A dry cough. '.repeat(12000)));
      await encoder.embed(['cough']);
      process.kill(process.pid, 'SIGKILL');`;
    const parent = spawn(process.execPath, ['--input-type=module', '-e', script]);
    parent.stdout.resume();
    const [, signal] = await once(parent, 'close');
    expect(signal).toBe('SIGKILL');
  });

  test('gives the same embeddings on WebGPU as on the CPU', async ({ skip }) => {
    skip(!!real.missing, real.missing);
    skip(!!softwareGpu.missing, softwareGpu.missing);

    const texts = ['Dry cough', 'No fever or rash'];
    const launch = withEnv(softwareGpu.env);
    const onGpu = await (await openTestEncoder(real, { device: 'webgpu', launch })).embed(texts);
    const onCpu = await (await openTestEncoder(real)).embed(texts);
    onCpu.forEach((vector, index) => expectDirection(onGpu[index], vector, 1e-4));
    // Equal to the last bit would mean that the CPU had done the work.
    expect(onGpu).not.toEqual(onCpu);
  });
});
