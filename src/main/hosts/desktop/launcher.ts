import { utilityProcess } from 'electron';
import type { Launcher } from '../../api/sessions.ts';

export const utilityLauncher: Launcher = (script, env) => {
  const child = utilityProcess.fork(script, [], { env, stdio: 'ignore', serviceName: 'Assay inference' });
  // Electron's `kill` requests a graceful exit, which ONNX Runtime does not handle during a run.
  const kill = (): void => void (child.pid && process.kill(child.pid, 'SIGKILL'));
  let spawned = false;
  child.once('spawn', () => (spawned = true));
  return {
    post: (message) => child.postMessage(message),
    onMessage: (listener) => child.on('message', listener),
    onExit: (listener) => child.once('exit', () => listener()),
    kill: () => (spawned ? kill() : child.once('spawn', kill)),
  };
};
