import { request } from 'node:http';
import { expect, onTestFinished, test } from 'vitest';
import { startServer } from '../../src/main/hosts/server/server.ts';
import { startSession } from '../support/session.ts';

async function startTestServer() {
  const server = await startServer(startSession().session, 0);
  onTestFinished(() => server.close());
  const { hostname, port, hash } = new URL(server.url);
  const sendRequest = (headers, path = '/api/projects/templates', method = 'POST') =>
    new Promise((resolve, reject) =>
      request({ hostname, port, path, method, headers }, (response) => resolve(response.resume()))
        .on('error', reject)
        .end(),
    );
  return { hostname, port, ask: sendRequest, authorization: `Bearer ${hash.replace('#token=', '')}` };
}

test('the API answers on loopback, and only to the token of this run', async () => {
  const [{ hostname, ask: sendRequest, authorization }, other] = [await startTestServer(), await startTestServer()];
  expect(hostname).toBe('127.0.0.1');
  expect((await sendRequest({ authorization })).statusCode).toBe(200);
  expect((await sendRequest({})).statusCode).toBe(401);
  expect((await sendRequest({ authorization: other.authorization })).statusCode).toBe(401);
});

test('a request under another host name, or from another page, is rejected even with the token', async () => {
  const { port, ask: sendRequest, authorization } = await startTestServer();
  expect((await sendRequest({ authorization, host: `site.example:${port}` })).statusCode).toBe(403);
  expect((await sendRequest({ authorization, origin: 'http://site.example' })).statusCode).toBe(403);
  expect((await sendRequest({ authorization, origin: 'http://127.0.0.1:1' })).statusCode).toBe(403);
  expect((await sendRequest({ authorization, origin: `http://127.0.0.1:${port}` })).statusCode).toBe(200);
});

test('the page comes with its security policy, and nothing outside its directory is served', async () => {
  const { ask: sendRequest } = await startTestServer();
  const page = await sendRequest({}, '/', 'GET');
  expect(page.statusCode).toBe(200);
  expect(page.headers['content-security-policy']).toContain("default-src 'none'");
  expect((await sendRequest({}, '/../../package.json', 'GET')).statusCode).toBe(404);
});
