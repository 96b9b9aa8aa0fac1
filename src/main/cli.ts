// The command line starts here.
import { OutputError, runCommand } from './hosts/cli/program.ts';
import { startLogging } from './logging.ts';

startLogging('cli');

const interrupt = new AbortController();
// The first signal lets jobs roll back. A second one ends the process at once.
for (const signal of ['SIGINT', 'SIGTERM', 'SIGBREAK']) process.once(signal, () => interrupt.abort());
// A terminal that closes may send SIGHUP more than once.
process.on('SIGHUP', () => interrupt.abort());
// Exiting on a write error would leave the project held, so the command is interrupted and closes it.
let outputExitCode: number | undefined;
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  // EPIPE means that a reader such as `head` has closed the pipe, which is not a failure.
  outputExitCode = error.code === 'EPIPE' ? 0 : 1;
  if (outputExitCode && !interrupt.signal.aborted) console.error(`assay: ${error.message}`);
  // The command may have returned already.
  process.exitCode = outputExitCode;
  interrupt.abort(new OutputError(error.message));
});
// After a hangup, each write to the terminal fails with EIO, and there is nowhere to report that.
process.stderr.on('error', () => {});

const exitCode = await runCommand(process.argv.slice(2), interrupt.signal);
process.exitCode = outputExitCode ?? exitCode;
