// The desktop app starts here.
import { setFlagsFromString } from 'node:v8';
import { app, Menu } from 'electron';
import { devServerUrl } from './hosts/desktop/dev-server.ts';
import { watchLaunches } from './hosts/desktop/launches.ts';
import { openWindow, registerScheme } from './hosts/desktop/window.ts';
import { logError, logEvent, startLogging } from './logging.ts';
import { getHomePath } from './paths.ts';

// By default, each thread's heap grows to several times its live size before a collection.
setFlagsFromString('--heap-growing-percent=25');
startLogging('desktop');
// Electron only prints a warning for these, so they never become uncaught exceptions.
process.on('unhandledRejection', (error) => {
  logError('unhandledRejection', error);
  if (!app.isPackaged) console.error(error);
});
app.on('child-process-gone', (_event, { type, reason, exitCode }) =>
  logEvent(`${type} process ${reason}: exit code ${exitCode}`),
);
app.setPath('userData', getHomePath(devServerUrl ? 'window-dev' : 'window'));
Menu.setApplicationMenu(null);
registerScheme();
app.on('window-all-closed', () => app.quit());

const launches = watchLaunches();
if (!launches) app.quit();
else {
  void app.whenReady().then(() => {
    const window = openWindow();
    // The rest loads while the renderer starts.
    const started = import('./hosts/desktop/app.ts').then(({ startSession }) => startSession(window, launches));
    window.webContents.ipc.on('port', async ({ ports: [port] }) => (await started)(port));
  });
}
