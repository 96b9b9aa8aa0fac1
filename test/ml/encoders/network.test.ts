// Proxies and certificates are settings of a whole process, so each test starts the command line.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import type { Server } from 'node:http';
import { createServer } from 'node:https';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { runAssay } from '../../support/command-line.ts';
import { writeCountingEncoder } from '../../support/encoder.ts';
import { createTempDirectory } from '../../support/directories.ts';
import { createHubHandler, createProxy, listenOnLoopback } from '../../support/hub.ts';

function startServer(server: Server) {
  onTestFinished(() => server.close().closeAllConnections());
  return listenOnLoopback(server);
}

/** Starts an HTTPS hub whose self-signed certificate is in the system's store, which SSL_CERT_FILE names on Linux. */
async function startSecureHub() {
  const directory = createTempDirectory();
  const [key, cert] = ['key.pem', 'cert.pem'].map((name) => join(directory, name));
  const request = 'req -x509 -newkey ed25519 -nodes -subj /CN=hub -addext subjectAltName=IP:127.0.0.1'.split(' ');
  execFileSync('openssl', [...request, '-keyout', key, '-out', cert], { stdio: 'ignore' });
  const handler = createHubHandler(writeCountingEncoder(join(directory, 'model')));
  const address = await startServer(createServer({ key: readFileSync(key), cert: readFileSync(cert) }, handler));
  const noProxies = { http_proxy: '', https_proxy: '', no_proxy: '', HTTP_PROXY: '', HTTPS_PROXY: '', NO_PROXY: '' };
  const defaults = { ...noProxies, ASSAY_HOME: directory, HF_ENDPOINT: `https://${address}`, SSL_CERT_FILE: cert };
  return { address, addEncoder: (env = {}) => runAssay(['models', 'add', 'ward/counting'], { ...defaults, ...env }) };
}

const installed = { status: 0, stderr: expect.stringContaining('ward/counting is installed') };

test("a certificate is refused until it is among the system's, and NO_PROXY bypasses the proxy", async () => {
  const { addEncoder } = await startSecureHub();
  expect((await addEncoder({ SSL_CERT_FILE: '' })).stderr).toMatch(/self-signed certificate.*system's certificates/);
  const { server, requests } = createProxy();
  const env = { HTTPS_PROXY: `http://${await startServer(server)}`, NO_PROXY: '127.0.0.1' };
  expect(await addEncoder(env)).toMatchObject(installed);
  expect(requests).toEqual([]);
});

test('a download goes through HTTPS_PROXY, with its credentials', async () => {
  const { address, addEncoder } = await startSecureHub();
  const { server, requests } = createProxy();
  expect(await addEncoder({ HTTPS_PROXY: `ann:secret@${await startServer(server)}` })).toMatchObject(installed);
  expect(requests[0]).toEqual({ target: address, authorization: `Basic ${btoa('ann:secret')}` });
});

test.for([
  [403, 'A web filter or proxy may block'],
  [407, 'The proxy needs a login'],
] as const)('a proxy that answers %i is named as the cause', async ([status, expected]) => {
  const { addEncoder } = await startSecureHub();
  const { stderr } = await addEncoder({
    HTTPS_PROXY: `http://ann:secret@${await startServer(createProxy(status).server)}`,
  });
  expect(stderr).toContain(expected);
  expect(stderr).not.toContain('secret');
});
