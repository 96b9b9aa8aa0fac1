import { fork } from 'node:child_process';
import type { Transport } from './channel.ts';

/** A running thread or child process. */
export interface Launched extends Transport {
  /** Fires when it has ended or could not start. `error` is the uncaught exception that ended a thread. */
  onExit(listener: (error?: unknown) => void): void;
  /** Ends it at once, even in the middle of a call. */
  kill(): void;
}

/** Starts `script` in a child process with the environment `env`. The host supplies it. */
export type Launcher = (script: string, env: NodeJS.ProcessEnv) => Launched;

export const forkLauncher: Launcher = (script, env) => {
  const child = fork(script, { env, execArgv: [], serialization: 'advanced', stdio: 'ignore' });
  return {
    // A message to a dead process fails here, and is reported through its exit.
    post: (message) => child.send(message as object, () => {}),
    onMessage: (listener) => child.on('message', listener),
    onExit: (listener) => child.once('exit', () => listener()).once('error', () => listener()),
    kill: () => child.kill('SIGKILL'),
  };
};
