import http from 'node:http';
import tls from 'node:tls';
import ky, { isHTTPError } from 'ky';
import { getErrorMessage, UserError } from '../../../shared/errors.ts';

/** Returns a `fetch` that goes through the operating system's proxy for `url`, or undefined if it has none. */
export type SystemProxyResolver = (url: string) => Promise<typeof fetch | undefined>;

export interface NetworkOptions {
  signal?: AbortSignal;
  resolveSystemProxy?: SystemProxyResolver;
}

/** The HTTP client of one download. */
export interface HttpClient {
  fetch: typeof fetch;
  /** The latest request, if it failed. The hub library's streams keep only an error's message. */
  lastFailure?: { host: string; status?: number; error?: unknown };
}

const RETRIED_STATUSES = [429, 502, 503, 504];
const MAX_RETRIES = 6;
const MAX_RETRY_AFTER_MS = 5 * 60_000;

/** Reads the proxy variable `name`, in lower or upper case. As in curl, an address without a scheme is HTTP. */
function readProxyUrl(name: string): string | undefined {
  const value = process.env[name.toLowerCase()] || process.env[name];
  if (!value) return undefined;
  const url = value.includes('://') ? value : `http://${value}`;
  // The value may hold a password, so the message omits it.
  if (!URL.canParse(url)) throw new UserError(`${name} is not a valid URL. Write it as http://HOST:PORT.`);
  return url;
}

/** Makes Node's `fetch` trust the system's certificates and use the proxy variables. Returns whether one is set. */
function configureNodeFetch(): boolean {
  tls.setDefaultCACertificates([...tls.getCACertificates('default'), ...tls.getCACertificates('system')]);
  const [httpProxy, httpsProxy] = ['HTTP_PROXY', 'HTTPS_PROXY'].map(readProxyUrl);
  if (!httpProxy && !httpsProxy) return false;
  http.setGlobalProxyFromEnv({ ...process.env, http_proxy: httpProxy, https_proxy: httpsProxy });
  return true;
}

/** The proxy variables take precedence over the system's proxy. Rate limits and gateway errors are retried. */
export function createHttpClient({ signal, resolveSystemProxy }: NetworkOptions): HttpClient {
  const hasProxyVariable = configureNodeFetch();
  const client: HttpClient = {
    async fetch(input, init) {
      const url = input instanceof Request ? input.url : String(input);
      const { host } = new URL(url);
      try {
        const response = await ky(input, {
          ...init,
          fetch: hasProxyVariable ? undefined : await resolveSystemProxy?.(url),
          signal: AbortSignal.any([signal, init?.signal].filter((source) => !!source)),
          timeout: false,
          throwHttpErrors: (status) => RETRIED_STATUSES.includes(status),
          retry: {
            limit: MAX_RETRIES,
            methods: ['get', 'head', 'post'],
            delay: (attemptCount) => 500 * 2 ** attemptCount,
            maxRetryAfter: MAX_RETRY_AFTER_MS,
            shouldRetry: ({ error }) => isHTTPError(error),
          },
        });
        client.lastFailure = response.ok
          ? undefined
          : { host: URL.parse(response.url)?.host ?? host, status: response.status };
        return response;
      } catch (error) {
        client.lastFailure = { host, status: isHTTPError(error) ? error.response.status : undefined, error };
        throw error;
      }
    },
  };
  return client;
}

function getRootCause(error: unknown): unknown {
  return error instanceof Error && error.cause instanceof Error ? getRootCause(error.cause) : error;
}

/** Returns the cause of a failed request, and advice where a plain retry would not help. */
export function describeFailure(status: number | undefined, error: unknown): { cause: string; advice?: string } {
  const rootCause = getRootCause(error);
  const cause = status ? `HTTP ${status}` : getErrorMessage(rootCause);
  // A proxy that refuses a CONNECT request produces an error, whose message holds the status.
  const effectiveStatus = status ?? Number(/Proxy response \((\d+)\)/.exec(cause)?.[1]);
  if (effectiveStatus === 401) return { cause, advice: 'The model needs a login. Choose a public one' };
  if (effectiveStatus === 403) {
    return { cause, advice: 'A web filter or proxy may block that host. Ask your IT department to allow it' };
  }
  if (effectiveStatus === 407) {
    return { cause, advice: 'The proxy needs a login. Set HTTPS_PROXY to http://USER:PASSWORD@HOST:PORT' };
  }
  if (effectiveStatus === 429) return { cause, advice: 'The server is limiting requests. Try again in a few minutes' };
  if (/certificate|ERR_CERT_/.test(cause)) {
    return { cause, advice: "If your network inspects HTTPS, add its root certificate to the system's certificates" };
  }
  // The hub's API answers in JSON, and some web filters send their block page with status 200.
  if (rootCause instanceof SyntaxError) {
    return { cause: 'the response is not JSON', advice: 'A web filter or a login page may have answered instead' };
  }
  return { cause };
}
