// Mocks of the model hub and of a proxy. Both listen on loopback only.
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { createServer, type RequestListener, type Server, type ServerResponse } from 'node:http';
import { type AddressInfo, connect } from 'node:net';
import { join } from 'node:path';
import { pipeline } from 'node:stream';

/** Serves `directory` as the model ward/counting. `sendModel` answers the request for model.onnx. */
export function createHubHandler(
  directory: string,
  sendModel = (response: ServerResponse, bytes: Buffer) => void response.end(bytes),
): RequestListener {
  const readFile = (path: string) => readFileSync(join(directory, path));
  const listing = readdirSync(directory).map((path) => {
    const size = readFile(path).length;
    const oid = createHash('sha1').update(`blob ${size}\0`).update(readFile(path)).digest('hex');
    const lfs = { size, oid: createHash('sha256').update(readFile(path)).digest('hex') };
    return { type: 'file', path, size, oid, ...(path === 'model.onnx' && { lfs }) };
  });
  return ({ url = '' }, response) => {
    const path = url.split('/ward/counting/resolve/main/')[1];
    if (url.startsWith('/api/models/ward/counting/tree/')) response.end(JSON.stringify(listing));
    else if (path === 'model.onnx') sendModel(response, readFile(path));
    else if (path) response.end(readFile(path));
    else response.writeHead(401).end();
  };
}

/** Returns the `host:port` that `server` listens on. */
export async function listenOnLoopback(server: Server) {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return `127.0.0.1:${(server.address() as AddressInfo).port}`;
}

/** A proxy that tunnels to loopback ports, or answers every CONNECT with `status`. It records each request. */
export function createProxy(status = 200) {
  const requests: { target: string; authorization?: string }[] = [];
  const server = createServer().on('connect', ({ url, headers }, socket) => {
    requests.push({ target: url, authorization: headers['proxy-authorization'] });
    socket.write(`HTTP/1.1 ${status} Proxy\r\n\r\n`);
    if (status !== 200) socket.on('error', () => {}).end();
    else pipeline(socket, connect(Number(url.split(':')[1]), '127.0.0.1'), socket, () => {});
  });
  return { server, requests };
}
