import { describeProgress } from '../../../shared/progress.ts';
import type { Session } from '../../api/sessions.ts';

/**
 * Shows running jobs on stderr: one line that is redrawn on a terminal, and otherwise a line for each step.
 * Returns the function that clears that line for other output.
 */
export function showProgress(session: Session): () => void {
  let lastStep = '';
  let lastRenderTime = 0;
  let lastNotice: string | undefined;
  const clearLine = (): void => {
    if (process.stderr.isTTY && lastStep) process.stderr.write('\r\x1b[K');
    if (process.stderr.isTTY) lastStep = '';
  };
  session.subscribe(() => {
    const job = session.jobs.list().at(-1);
    if (job?.notice && job.notice !== lastNotice) {
      clearLine();
      process.stderr.write(`${(lastNotice = job.notice)}\n`);
    }
    if (!job?.step) return clearLine();
    if (job.step === lastStep && (!process.stderr.isTTY || performance.now() - lastRenderTime < 100)) return;
    clearLine();
    process.stderr.write(process.stderr.isTTY ? describeProgress(job) : `${job.step}\n`);
    lastStep = job.step;
    lastRenderTime = performance.now();
  });
  return clearLine;
}
