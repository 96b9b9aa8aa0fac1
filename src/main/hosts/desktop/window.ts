import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { app, BrowserWindow, dialog, nativeTheme, protocol, session } from 'electron';
import { lookup } from 'mrmime';
import { CONTENT_SECURITY_POLICY } from '../../../shared/security.ts';
import { devServerUrl, isDevServerUrl } from './dev-server.ts';
import { watchViewState, restoreWindowBounds } from './view.ts';
import { logEvent, preloadScript, rendererDirectory, getResourcePath, readPreferences } from '../../api/environment.ts';

const SCHEME = 'assay';
const PAGE_URL = `${SCHEME}://app/index.html`;
const MAX_CRASHES_PER_MINUTE = 3;

/** Must run before the app is ready. */
export function registerScheme(): void {
  protocol.registerSchemesAsPrivileged([{ scheme: SCHEME, privileges: { standard: true, secure: true } }]);
}

/** Creates an in-memory Electron session that serves the renderer's files and blocks every other request. */
function createIsolatedSession(): Electron.Session {
  const isolatedSession = session.fromPartition('workbench');
  isolatedSession.protocol.handle(SCHEME, async ({ url }) => {
    // URL parsing has resolved any dot segments, and the path is not decoded, so it stays inside `rendererDirectory`.
    const path = join(rendererDirectory, new URL(url).pathname);
    const headers = { 'Content-Type': lookup(path) ?? '', 'Content-Security-Policy': CONTENT_SECURITY_POLICY };
    return new Response(await readFile(path), { headers });
  });
  isolatedSession.webRequest.onBeforeRequest(({ url }, callback) =>
    callback({ cancel: !url.startsWith(`${SCHEME}://`) && !isDevServerUrl(url) }),
  );
  isolatedSession.setPermissionRequestHandler((_contents, _permission, callback) => callback(false));
  // Otherwise Chromium downloads a dictionary.
  for (const target of [isolatedSession, session.defaultSession]) {
    target.setSpellCheckerLanguages([]);
    target.setSpellCheckerEnabled(false);
  }
  return isolatedSession;
}

/**
 * Reloads the page when the renderer process crashes, and prompts after repeated crashes. The session is unaffected.
 */
function recoverFromCrashes(window: BrowserWindow): void {
  let crashTimes: number[] = [];
  window.webContents.on('render-process-gone', async (_event, { reason }) => {
    if (reason === 'clean-exit') return;
    logEvent(`renderer process ${reason}`);
    crashTimes = [...crashTimes.filter((time) => Date.now() - time < 60_000), Date.now()];
    if (crashTimes.length >= MAX_CRASHES_PER_MINUTE) {
      const { response } = await dialog.showMessageBox(window, {
        type: 'error',
        message: 'The window keeps stopping.',
        detail: 'Every decision that was shown as saved is safe. The computer may be short of memory.',
        buttons: ['Try again', 'Quit'],
        cancelId: 1,
        noLink: true,
      });
      if (response === 1) return app.quit();
    }
    // Reloading synchronously in this event can crash the main process too.
    setImmediate(() => window.isDestroyed() || window.webContents.reload());
  });
}

export function openWindow(): BrowserWindow {
  const { theme, zoom, maximised } = readPreferences().window;
  nativeTheme.themeSource = theme;
  const window = new BrowserWindow({
    title: 'Assay',
    // Windows and macOS take the icon from the program's file.
    icon: process.platform === 'linux' ? getResourcePath('icon.png') : undefined,
    ...restoreWindowBounds(),
    minWidth: 800,
    minHeight: 480,
    backgroundColor: nativeTheme.shouldUseDarkColors ? '#15181b' : '#f6f6f3',
    webPreferences: {
      session: createIsolatedSession(),
      preload: preloadScript,
      sandbox: true,
      contextIsolation: true,
      spellcheck: false,
      zoomFactor: zoom,
    },
  });
  if (maximised) window.maximize();
  watchViewState(window);
  recoverFromCrashes(window);
  window.webContents.setWindowOpenHandler(() => ({ action: 'deny' }));
  window.webContents.on('will-navigate', (event) => {
    if (!isDevServerUrl(event.url)) event.preventDefault();
  });
  void window.loadURL(devServerUrl?.href ?? PAGE_URL);
  return window;
}
