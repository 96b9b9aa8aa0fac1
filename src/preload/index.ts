/// <reference lib="dom" />
import { contextBridge, ipcRenderer, webUtils } from 'electron';
import type { Desktop } from '../shared/commands.ts';

// The page creates the MessageChannel. Its second port is forwarded to the main process.
window.addEventListener('message', (event) => {
  if (event.source === window && event.data === 'port') ipcRenderer.postMessage('port', null, [...event.ports]);
});

contextBridge.exposeInMainWorld('desktop', {
  // `webUtils`, which resolves a dropped file's path, is only available in a preload script.
  getFilePath: (file) => webUtils.getPathForFile(file),
  changeView: (command) => ipcRenderer.send('view', command),
  onRequest: (listener) => void ipcRenderer.on('request', (_event, request) => listener(request)),
} satisfies Desktop);
