import { createORPCClient } from '@orpc/client';
import { RPCLink as FetchLink } from '@orpc/client/fetch';
import { RPCLink as PortLink } from '@orpc/client/message-port';
import type { Api } from '../main/api/router.ts';
import type { Desktop } from '../shared/commands.ts';

declare global {
  interface Window {
    /** Present in the desktop app, and absent in a browser. */
    desktop?: Desktop;
  }
}

function createDesktopLink(): PortLink<object> {
  const { port1, port2 } = new MessageChannel();
  window.postMessage('port', '*', [port2]);
  port1.start();
  return new PortLink({ port: port1 });
}

function createServerLink(): FetchLink<object> {
  // Moves the token from the URL fragment to sessionStorage, which is private to this tab.
  const token = new URLSearchParams(location.hash.slice(1)).get('token') ?? sessionStorage.getItem('token') ?? '';
  sessionStorage.setItem('token', token);
  history.replaceState(null, '', location.pathname);
  addEventListener('hashchange', () => location.reload());
  return new FetchLink({ origin: location.origin, url: '/api', headers: { authorization: `Bearer ${token}` } });
}

export const api: Api = createORPCClient(window.desktop ? createDesktopLink() : createServerLink());

/** The resolved return type of a procedure, as in `Output<typeof api.projects.overview>`. */
export type Output<Procedure extends (...input: never[]) => unknown> = Awaited<ReturnType<Procedure>>;

export type OpenDocument = Output<typeof api.documents.open>;
export type SubjectSummary = Output<typeof api.documents.list>[number];
export type QueueEntry = Output<typeof api.queue.next>[number];
export type DuplicateSet = NonNullable<Output<typeof api.duplicates.of>>;
