import { createServer } from 'node:http';
import { dirname, join } from 'node:path';
import { writeCountingEncoder } from '../support/encoder.ts';
import { createHubHandler, listenOnLoopback } from '../support/hub.ts';
import { expect, goTo, test } from './window.ts';

test('a file dialog opens beside the project, and then where it was last used', async ({ assay, launch, folder }) => {
  assay('new', 'p.assay', '--task', 'tb');
  const { app, page } = await launch(join(folder, 'p.assay'));
  const chosenPath = join(folder, 'inbox', 'missing.csv');
  await app.evaluate(({ dialog }, filePath) => {
    globalThis.defaultPaths = [];
    dialog.showOpenDialog = async (_window, { defaultPath }) => {
      globalThis.defaultPaths.push(defaultPath);
      return { canceled: false, filePaths: [filePath] };
    };
  }, chosenPath);
  const getDefaultPaths = () => app.evaluate(() => globalThis.defaultPaths);

  await page.getByRole('button', { name: /^Choose files/ }).click();
  await expect.poll(getDefaultPaths).toEqual([folder]);
  await page.getByRole('button', { name: /^Choose files/ }).click();
  await expect.poll(getDefaultPaths).toEqual([folder, dirname(chosenPath)]);
});

test("a download in the window uses the system's proxy", async ({ assay, launch, folder, env }) => {
  // Only the proxy has the model: the hub itself refuses every request.
  const hub = createServer((_request, response) => response.writeHead(403).end());
  const handleRequest = createHubHandler(writeCountingEncoder(join(folder, 'model')));
  const proxy = createServer((request, response) =>
    handleRequest(Object.assign(request, { url: new URL(request.url).pathname }), response),
  );
  try {
    env.HF_ENDPOINT = `http://${await listenOnLoopback(hub)}`;
    for (const name of Object.keys(env)) if (/^https?_proxy$/i.test(name)) delete env[name];
    assay('new', 'p.assay', '--task', 'tb');
    const { app, page } = await launch('p.assay');
    await app.evaluate(
      ({ session }, proxyRules) => session.defaultSession.setProxy({ proxyRules, proxyBypassRules: '<-loopback>' }),
      await listenOnLoopback(proxy),
    );
    await goTo(page, 'Settings');
    await page.getByLabel('Model name or folder').fill('ward/counting');
    await page.getByRole('button', { name: 'Add encoder' }).click();
    await expect(page.getByRole('radio', { name: /ward\/counting/ })).toBeVisible({ timeout: 60_000 });
  } finally {
    for (const server of [hub, proxy]) server.close().closeAllConnections();
  }
});
