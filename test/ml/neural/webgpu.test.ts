import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { createTempDirectory } from '../../support/directories.ts';
import { softwareGpu } from '../../support/software-gpu.ts';

async function runScript(script, argument) {
  const options = { env: { ...process.env, ...softwareGpu.env, ORT_DISABLE_TELEMETRY: '1' }, maxBuffer: 2 ** 26 };
  const { stdout } = await promisify(execFile)(
    process.execPath,
    [join(import.meta.dirname, script), argument],
    options,
  );
  return JSON.parse(stdout);
}

test('no operator of any network falls back from WebGPU to the CPU', { timeout: 120_000 }, async ({ skip }) => {
  skip(!!softwareGpu.missing, softwareGpu.missing);
  const { 'unsupported operator': control, ...networks } = await runScript(
    'webgpu-placement.ts',
    createTempDirectory(),
  );
  expect(control.copyCount).toBeGreaterThan(0);
  expect(Object.keys(networks)).toEqual(expect.arrayContaining(['text-cnn', 'eecan', 'BERT', 'ALBERT']));
  for (const [name, { graphCount, copyCount }] of Object.entries(networks)) {
    expect(graphCount, name).toBeGreaterThan(0);
    expect(copyCount, name).toBe(0);
  }
});

test(
  'at the default shapes, steps on WebGPU match the CPU and read back only the loss',
  { timeout: 300_000 },
  async ({ skip }) => {
    skip(!!softwareGpu.missing, softwareGpu.missing);
    const [onGpu, onCpu] = [await runScript('two-steps.ts', 'webgpu'), await runScript('two-steps.ts', 'cpu')];
    for (const name of ['text-cnn', 'eecan']) {
      const { values, uploadedBytes, downloadedBytes } = onGpu[name];
      for (const [part, expected] of Object.entries(onCpu[name].values)) {
        const maxError = expected.reduce(
          (max, value, index) => Math.max(max, Math.abs(value - values[part][index])),
          0,
        );
        // A step moves a weight by about 0.001.
        expect(maxError, `${name} ${part}`).toBeLessThan(2e-5);
      }
      // Equal to the last bit would mean that the CPU had done the work.
      expect(JSON.stringify(values) === JSON.stringify(onCpu[name].values)).toBe(false);
      expect(downloadedBytes).toBe(Float32Array.BYTES_PER_ELEMENT);
      // The ids, the mask, the targets, the row indices and a few scalars. The weights are over 400,000 bytes.
      expect(uploadedBytes).toBeLessThan(1000);
    }
  },
);
