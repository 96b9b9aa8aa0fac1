// Every worker thread starts here.
// Registers the answer comparers that storage uses.
import './tasks/question-types/index.ts';
import { constants, getPriority, setPriority } from 'node:os';
import { parentPort, workerData } from 'node:worker_threads';
import type { WorkerRole } from './workers/supervisor.ts';

const role: WorkerRole = workerData;
// The window comes first. Only Linux gives each thread a priority of its own.
if (process.platform === 'linux' && role.role !== 'lookup')
  setPriority(Math.max(getPriority(), constants.priority.PRIORITY_BELOW_NORMAL));

if (role.role === 'engine')
  (await import('./features/labelling/engine-worker.ts')).serveEngine(parentPort!, role.handle);
else if (role.role === 'lookup') (await import('./features/terminology/lookup-worker.ts')).serveLookups(parentPort!);
else {
  const { jobDefinitions } = await import('./job-definitions.ts');
  (await import('./workers/job-service.ts')).serveJob(parentPort!, jobDefinitions);
}
