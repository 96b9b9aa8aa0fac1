import { dirname, resolve } from 'node:path';
import { type BrowserWindow, dialog } from 'electron';
import type { PathRequest } from '../../api/sessions.ts';

const properties = {
  file: ['openFile'],
  files: ['openFile', 'multiSelections'],
  folder: ['openDirectory'],
} as const;

async function showDialog(window: BrowserWindow, request: PathRequest, defaultPath: string): Promise<string[]> {
  const { mode, title, extensions } = request;
  const filters = extensions && [
    { name: extensions.join(', '), extensions },
    { name: 'All files', extensions: ['*'] },
  ];
  const options = { title, filters, defaultPath };
  if (mode !== 'save') {
    return (await dialog.showOpenDialog(window, { ...options, properties: [...properties[mode]] })).filePaths;
  }
  const { canceled, filePath } = await dialog.showSaveDialog(window, {
    ...options,
    properties: ['createDirectory', 'showOverwriteConfirmation'],
  });
  return canceled ? [] : [filePath];
}

/**
 * A dialog opens at `request.start`, else where the last one with its title ended, else in `getDefaultDirectory()`.
 * Without a `defaultPath`, Electron 43 and later open Downloads every time.
 */
export function createPathChooser(
  window: BrowserWindow,
  getDefaultDirectory: () => string,
): (request: PathRequest) => Promise<string[]> {
  const lastDirectories = new Map<string, string>();
  return async (request) => {
    const directory = lastDirectories.get(request.title) ?? getDefaultDirectory();
    const paths = await showDialog(window, request, resolve(directory, request.start ?? ''));
    if (paths.length > 0) lastDirectories.set(request.title, dirname(paths[0]));
    return paths;
  };
}
