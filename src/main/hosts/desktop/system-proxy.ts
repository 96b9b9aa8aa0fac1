import { net, session } from 'electron';
import type { SystemProxyResolver } from '../../api/sessions.ts';

/** Only Chromium's network stack reads the system's proxy settings and PAC scripts. */
export const resolveSystemProxy: SystemProxyResolver = async (url) => {
  if ((await session.defaultSession.resolveProxy(url)) === 'DIRECT') return undefined;
  // Without `no-store`, Chromium would keep a second copy of a model in its cache.
  return (input, init) => net.fetch(input instanceof URL ? input.href : input, { ...init, cache: 'no-store' });
};
