// npm run dev [-- PROJECT]: the desktop app with hot reload of the renderer, and a restart when the main process changes.
import { resolve } from 'node:path';
import { createServer } from 'electron-vite';
import { findElectron, sandboxArguments } from './window.ts';

const electron = findElectron();
if (electron.path === undefined) {
  console.error(`npm run dev needs a window, but ${electron.missing}. npm start serves the session to a browser.`);
  process.exit(1);
}

const cliArguments = process.argv
  .slice(2)
  .map((argument) => (argument.startsWith('-') ? argument : resolve(process.env.INIT_CWD ?? '', argument)));
// electron-vite neither downloads Electron nor reads ELECTRON_OVERRIDE_DIST_PATH.
process.env.ELECTRON_EXEC_PATH = electron.path;
process.env.ELECTRON_CLI_ARGS = JSON.stringify([...sandboxArguments, ...cliArguments]);
await createServer({ build: { watch: {}, sourcemap: true } }, {});
