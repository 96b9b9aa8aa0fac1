import { randomBytes, timingSafeEqual } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { RPCHandler } from '@orpc/server/node';
import sirv from 'sirv';
import { getErrorMessage, UserError } from '../../../shared/errors.ts';
import { CONTENT_SECURITY_POLICY } from '../../../shared/security.ts';
import { router } from '../../api/router.ts';
import type { Session } from '../../api/sessions.ts';
import { logError, rendererDirectory } from '../../api/environment.ts';

const HEADERS = new Map([
  ['Content-Security-Policy', CONTENT_SECURITY_POLICY],
  ['X-Content-Type-Options', 'nosniff'],
  ['Referrer-Policy', 'same-origin'],
  // Responses contain note text, which must not reach the browser's disk cache.
  ['Cache-Control', 'no-store'],
]);

/** Serves the session on loopback. The address carries the token in its fragment, which a browser never sends. */
export async function startServer(session: Session, port: number): Promise<{ url: string; close(): void }> {
  const token = randomBytes(24).toString('base64url');
  const expected = Buffer.from(`Bearer ${token}`);
  const api = new RPCHandler(router);
  const serveStaticFile = sirv(rendererDirectory);

  async function handleRequest(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const rejectRequest = (status: number, reason: string): void => void response.writeHead(status).end(reason);
    response.setHeaders(HEADERS);

    // Rejects DNS rebinding (a foreign host name that resolves to loopback) and cross-origin requests.
    const { host, origin = `http://${host}`, authorization = '' } = request.headers;
    const hosts = ['127.0.0.1', 'localhost'].map((name) => `${name}:${request.socket.localPort}`);
    if (!hosts.includes(host ?? '')) return rejectRequest(403, 'Unknown host.');
    if (origin !== `http://${host}`) return rejectRequest(403, 'Unknown origin.');
    if (!request.url?.startsWith('/api/')) return serveStaticFile(request, response);

    const actual = Buffer.from(authorization);
    if (actual.length !== expected.length || !timingSafeEqual(actual, expected))
      return rejectRequest(401, 'Wrong token.');
    const { matched } = await api.handle(request, response, { prefix: '/api', context: { session } });
    if (!matched) rejectRequest(404, 'No such procedure.');
  }

  const server = createServer(
    (request, response) =>
      void handleRequest(request, response).catch((error: unknown) => {
        logError('server request', error);
        response.destroy();
      }),
  );
  await once(server.listen(port, '127.0.0.1'), 'listening').catch((error: unknown) => {
    throw new UserError(`Port ${port} cannot be used (${getErrorMessage(error)}). Choose another with --port.`);
  });
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/#token=${token}`,
    close: () => server.close().closeAllConnections(),
  };
}
