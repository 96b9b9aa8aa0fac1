import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { writeCountingEncoder } from '../../support/encoder.ts';
import { createTempDirectory } from '../../support/directories.ts';
import { runCli, startProject } from '../../support/session.ts';

beforeEach(() => void vi.stubEnv('ASSAY_HOME', createTempDirectory()));
afterEach(() => void vi.unstubAllEnvs());

async function createProjectWithEncoder() {
  const started = await startProject('single', ['Cough.', 'A rash.'], { labels: ['A', 'B'] });
  const installed = await started.api.encoders.add({ source: writeCountingEncoder(join(started.folder, 'counting')) });
  await started.api.encoders.use({ name: 'Counting' });
  const readFirstVector = async () => {
    await started.api.queue.next({ count: 1 });
    const bytes = started.project.value<Buffer>('SELECT vector FROM cache.vectors ORDER BY subject');
    return bytes && [...new Float32Array(new Uint8Array(bytes).buffer)].map((value) => +value.toFixed(3));
  };
  return { ...started, installed, firstVector: readFirstVector };
}

test("a project's vectors are made again when its encoder's files change", async () => {
  const { installed, firstVector: readFirstVector } = await createProjectWithEncoder();
  expect(await readFirstVector()).toEqual([0.707, 0, 0, 0.707]);
  // Windows of one token: "cough" and "." each get their own opening and closing tokens.
  writeFileSync(join(installed.folder, 'sentence_bert_config.json'), '{"max_seq_length": 3}');
  expect(await readFirstVector()).toEqual([0.447, 0, 0, 0.894]);
});

test('the queue works on when the encoder has gone, and status says why', async () => {
  const { api, installed, path } = await createProjectWithEncoder();
  expect(await api.encoders.device()).toMatchObject({ reason: expect.stringMatching(/CPU took|has no GPU/) });
  rmSync(installed.folder, { recursive: true });
  expect(await api.queue.next({ count: 2 })).toHaveLength(2);
  const status = JSON.parse((await runCli('status', path, '--json')).stdout);
  expect(status).toMatchObject({ device: 'cpu', deviceReason: expect.stringContaining('counting is not installed') });
  await expect(api.encoders.use({ name: 'counting' })).rejects.toThrow('not installed');
});
