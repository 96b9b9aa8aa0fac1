import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { app } from 'electron';
import { devServerUrl } from './dev-server.ts';

/** The state shared with later launches of the app, each of which may name a project. */
export interface Launches {
  /** The project path of the latest launch, until it is consumed. */
  project?: string;
  onAnother?: () => void;
}

function getProjectArgument(): string | undefined {
  const argument = process.argv.filter((argument) => !argument.startsWith('-')).at(app.isPackaged ? 1 : 2);
  // Linux file managers may pass a file URL.
  return argument && (argument.startsWith('file://') ? fileURLToPath(argument) : resolve(argument));
}

/** Returns undefined if another instance is running, which is then notified of this launch. */
export function watchLaunches(): Launches | undefined {
  const project = getProjectArgument();
  // Electron reorders and extends the arguments that it forwards, so the path is sent as additional data. Under `npm
  // run dev`, a restarted app starts before the previous one has released the lock.
  if (!devServerUrl && !app.requestSingleInstanceLock({ project })) return undefined;

  const launches: Launches = { project };
  function handleLaunch(project: string | undefined): void {
    launches.project = project ?? launches.project;
    launches.onAnother?.();
  }
  app.on('second-instance', (_event, _argv, _workingDirectory, data) => handleLaunch((data as Launches).project));
  // A double click on macOS.
  app.on('open-file', (event, path) => {
    event.preventDefault();
    handleLaunch(path);
  });
  return launches;
}
