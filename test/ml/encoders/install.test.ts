import { existsSync, mkdirSync, readdirSync, rmSync, truncateSync, utimesSync, writeFileSync } from 'node:fs';
import { createServer, type RequestListener, type ServerResponse } from 'node:http';
import { join } from 'node:path';
import { afterEach, beforeEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { installEncoder } from '../../../src/main/ml/encoders/install.ts';
import { findEncoder, listEncoders, removeEncoder } from '../../../src/main/ml/encoders/installed.ts';
import { getHomePath } from '../../../src/main/paths.ts';
import { writeCountingEncoder } from '../../support/encoder.ts';
import { createTempDirectory } from '../../support/directories.ts';
import { createHubHandler, listenOnLoopback } from '../../support/hub.ts';
import { startChild } from '../../support/inference.ts';

beforeEach(() => void vi.stubEnv('ASSAY_HOME', createTempDirectory()));
afterEach(() => void vi.unstubAllEnvs());

const createModelDirectory = (output?: string) =>
  writeCountingEncoder(join(createTempDirectory(), 'ward--counting'), output);
const listUserEncoders = () => listEncoders().filter(({ dropIn }) => !dropIn);
const listLeftoverFiles = () => (existsSync(getHomePath('encoders')) ? readdirSync(getHomePath('encoders')) : []);

async function startServer(handler: RequestListener) {
  const server = createServer(handler);
  onTestFinished(() => server.close().closeAllConnections());
  vi.stubEnv('HF_ENDPOINT', `http://${await listenOnLoopback(server)}/`);
  return server;
}

const startHub = (sendModel?, directory = createModelDirectory()) =>
  startServer(createHubHandler(directory, sendModel));

describe('from a directory', () => {
  test('an encoder is copied, listed and removed', async () => {
    const directory = createModelDirectory();
    const installed = await installEncoder(directory, { startChild });
    expect(await installEncoder(directory, { startChild })).toEqual(installed);
    rmSync(directory, { recursive: true });
    expect(listUserEncoders()).toMatchObject([{ name: 'ward/counting', problem: null }]);

    await removeEncoder('ward/counting');
    expect(listLeftoverFiles()).toEqual([]);
    expect(() => findEncoder('ward/counting')).toThrow('not installed');
  });

  test('a different encoder never replaces one of the same name', async () => {
    await installEncoder(createModelDirectory(), { startChild });
    await expect(installEncoder(createModelDirectory('token_embeddings'), { startChild })).rejects.toThrow(
      'A different encoder',
    );
  });

  test.for<[string, (directory: string) => void, string]>([
    ['no model', (directory) => rmSync(join(directory, 'model.onnx')), 'ONNX format'],
    ['no tokenizer', (directory) => rmSync(join(directory, 'tokenizer.json')), 'has no tokenizer.json'],
    ['a truncated model', (directory) => truncateSync(join(directory, 'model.onnx'), 100), 'model.onnx is cut short'],
    [
      'a truncated tokenizer',
      (directory) => truncateSync(join(directory, 'tokenizer.json'), 9),
      'tokenizer.json is cut short',
    ],
    ['a classifier', (directory) => writeCountingEncoder(directory, 'logits'), 'not a sentence encoder'],
  ])('%s is refused by its cause, and leaves nothing', async ([, spoil, cause]) => {
    const directory = createModelDirectory();
    spoil(directory);
    await expect(installEncoder(directory, { startChild })).rejects.toMatchObject({
      name: 'UserError',
      message: expect.stringContaining(cause),
    });
    expect(listLeftoverFiles()).toEqual([]);
  });

  test('adding it again repairs one that lost a file, and clears what a killed install left', async () => {
    rmSync(join(writeCountingEncoder(getHomePath('encoders', 'ward--counting')), 'tokenizer.json'));
    const abandoned = getHomePath('encoders', '.partial-abc');
    mkdirSync(abandoned);
    writeFileSync(join(abandoned, 'model.onnx'), '');
    utimesSync(abandoned, 0, 0);
    expect(listUserEncoders()).toMatchObject([{ problem: expect.stringContaining('tokenizer.json') }]);

    expect(await installEncoder(createModelDirectory(), { startChild })).toMatchObject({ problem: null });
    expect(listLeftoverFiles()).toEqual(['ward--counting']);
  });
});

describe('from the hub', () => {
  test('an encoder is downloaded, with progress', async () => {
    await startHub();
    const onProgress = vi.fn();
    const { name, bytes } = await installEncoder('ward/counting', { startChild, onProgress });
    expect(name).toBe('ward/counting');
    expect(onProgress).toHaveBeenLastCalledWith(bytes, bytes);
  });

  test.for([
    ['sends the rest', true, [undefined, 'bytes=100-']],
    ['starts from the beginning', false, [undefined, 'bytes=100-', undefined]],
  ] as const)('a dropped download goes on, from a server that %s', async ([, ranges, expected]) => {
    const requests: (string | undefined)[] = [];
    let dropping!: ServerResponse;
    await startHub((response, bytes) => {
      const range = response.req.headers.range?.replace(/\d+$/, '');
      if (requests.push(range) === 1) (dropping = response).write(bytes.subarray(0, 100));
      else response.end(bytes.subarray(range && ranges ? 100 : 0));
    });
    const onProgress = () => dropping?.destroy();
    await expect(installEncoder('ward/counting', { startChild, onProgress })).rejects.toThrow('go on from the 1 kB');
    expect(listUserEncoders()).toEqual([]);

    expect(await installEncoder('ward/counting', { startChild })).toMatchObject({ problem: null });
    expect(requests).toEqual(expected);
    expect(listLeftoverFiles()).toEqual(['ward--counting']);
  });

  test('a model of another family is refused before its weights are fetched', async () => {
    const directory = createTempDirectory();
    writeFileSync(join(directory, 'config.json'), '{ "model_type": "roberta" }');
    writeFileSync(join(directory, 'model.safetensors'), 'weights');
    const server = await startHub(undefined, directory);
    const requests: string[] = [];
    server.on('request', ({ url }) => requests.push(url));
    await expect(installEncoder('ward/counting', { startChild })).rejects.toThrow(
      'is a roberta model. Assay runs BERT',
    );
    expect(requests.at(-1)).toContain('config.json');
  });

  test.for<[string, (response: ServerResponse, bytes: Buffer) => undefined, string]>([
    ['a changed byte', (response, bytes) => void response.end(bytes.fill(7, 90, 91)), 'damaged'],
    ['a server error', (response) => void response.writeHead(500).end(), 'could not be downloaded'],
  ])('%s installs nothing', async ([, sendModel, cause]) => {
    await startHub(sendModel);
    await expect(installEncoder('ward/counting', { startChild })).rejects.toThrow(cause);
    expect(listUserEncoders()).toEqual([]);
  });

  test('each request that gets a 429 is retried', async () => {
    const handleRequest = createHubHandler(createModelDirectory());
    const limitedUrls = new Set<string>();
    await startServer((request, response) => {
      if (limitedUrls.has(request.url)) return handleRequest(request, response);
      limitedUrls.add(request.url);
      response.writeHead(429, { 'Retry-After': '0' }).end();
    });
    expect(await installEncoder('ward/counting', { startChild })).toMatchObject({ problem: null });
    expect(limitedUrls.size).toBe(4);
  });

  test('the wait after a 429 can be cancelled', async () => {
    const controller = new AbortController();
    await startServer((_request, response) =>
      response.writeHead(429, { 'Retry-After': '300' }).end(() => setTimeout(() => controller.abort(), 100)),
    );
    const install = installEncoder('ward/counting', { startChild, signal: controller.signal });
    await expect(install).rejects.toMatchObject({ name: 'AbortError' });
  });

  test.for([
    [403, /HTTP 403.*web filter/],
    [200, /not JSON.*web filter/],
    [429, /HTTP 429.*limiting requests/],
  ] as const)('an HTML page with status %i is not reported as a spelling mistake', async ([status, expected]) => {
    await startServer((_request, response) => response.writeHead(status, { 'Retry-After': '0' }).end('<h1>No</h1>'));
    await expect(installEncoder('ward/counting', { startChild })).rejects.toThrow(expected);
  });

  test('a web filter that blocks only the weights is named', async () => {
    await startHub((response) => void response.writeHead(403).end());
    await expect(installEncoder('ward/counting', { startChild })).rejects.toThrow(/HTTP 403.*web filter/);
  });

  test('a stalled download can be cancelled', async () => {
    const controller = new AbortController();
    await startHub((response) => void response.write('x', () => controller.abort()));
    const install = installEncoder('ward/counting', { startChild, signal: controller.signal });
    await expect(install).rejects.toMatchObject({ name: 'AbortError' });
    expect(listUserEncoders()).toEqual([]);
  });

  test('a wrong name and a missing network give different errors', async () => {
    const server = await startHub();
    await expect(installEncoder('ward/countign', { startChild })).rejects.toThrow('Check its spelling');
    await expect(installEncoder('/no/such/folder', { startChild })).rejects.toThrow(
      'neither a folder nor a model name',
    );
    server.close().closeAllConnections();
    await expect(installEncoder('ward/counting', { startChild })).rejects.toThrow('add its folder');
  });
});
