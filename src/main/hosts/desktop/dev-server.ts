import { app } from 'electron';

const address = app.isPackaged ? undefined : process.env.ELECTRON_RENDERER_URL;

/** The Vite server that serves the renderer under `npm run dev`. Always undefined in a packaged app. */
export const devServerUrl = address ? new URL(address) : undefined;

/** Compares hosts, so that the hot-reload WebSocket matches too. */
export function isDevServerUrl(url: string): boolean {
  return devServerUrl !== undefined && URL.parse(url)?.host === devServerUrl.host;
}
