import { forkLauncher } from '../../src/main/workers/launcher.ts';
import { createChildStarter } from '../../src/main/workers/supervisor.ts';

/** Starts inference processes as the command line does. */
export const startChild = createChildStarter(forkLauncher);
