import { availableParallelism } from 'node:os';
import type { MergeReport } from '../../../shared/merging.ts';
import type { Session } from '../../sessions/session.ts';
import type { Job } from '../../workers/job-registry.ts';
import { mergeReturns } from './merge.ts';
import type { ReturnPackage } from './read-return.ts';
import { teamJobs } from './worker.ts';

/** Decrypting one package takes 128 MB. */
const MAX_CONCURRENT_READS = Math.min(4, availableParallelism() + 1);

/** Reads every package to its end before anything is merged. */
async function readReturns(
  session: Session,
  job: Job,
  paths: string[],
  passphrase: string | null,
): Promise<ReturnPackage[]> {
  const returned: ReturnPackage[] = [];
  for (let done = 0; done < paths.length; done += MAX_CONCURRENT_READS) {
    job.progress({ step: 'Reading the packages', done, total: paths.length });
    const reading = paths
      .slice(done, done + MAX_CONCURRENT_READS)
      .map((path) => session.runInThread(job, teamJobs.readReturn, { path, passphrase }));
    await Promise.allSettled(reading);
    returned.push(...(await Promise.all(reading)));
  }
  return returned;
}

/** `paths` are returned packages, or copies of the project. */
export function mergeFiles(
  session: Session,
  { paths, passphrase, preview }: { paths: string[]; passphrase: string | null; preview: boolean },
): Promise<MergeReport> {
  const { project } = session;
  return session.jobs.run('merge', preview ? 'Previewing the merge' : 'Merging', async (job) => {
    const returned = await readReturns(session, job, [...new Set(paths)], passphrase);
    return mergeReturns(project, returned, preview, job).finally(() => preview || session.notifyChanged());
  });
}
