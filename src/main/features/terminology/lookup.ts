import { RestartableThread } from '../../workers/supervisor.ts';
import type { Lookups } from './lookup-worker.ts';

// Terminologies belong to the machine and not to a project, so one thread serves the whole process.
const thread = new RestartableThread<Lookups>({ role: 'lookup' }, { unrefWhenIdle: true });

/** Calls the terminology thread, which starts on first use. */
export const queryTerminology: typeof thread.call = (query) => thread.call(query);
