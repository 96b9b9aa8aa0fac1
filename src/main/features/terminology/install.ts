import { readRelease, type ReleaseDetails } from '../../formats/terminology.ts';
import { installRelease } from '../../clinical/icd/releases.ts';
import { isRange, type TerminologyRelease } from '../../clinical/icd/terminology.ts';
import type { JobContext } from '../../workers/job-context.ts';

export async function installTerminology(
  { paths, ...details }: ReleaseDetails & { paths: string[] },
  context: JobContext,
): Promise<TerminologyRelease & { codes: number; indexTerms: number }> {
  const source = await readRelease(paths, details);
  context.signal.throwIfAborted();
  installRelease(source);
  const codes = source.entries.filter((entry) => !isRange(entry)).length;
  return { ...source.release, codes, indexTerms: source.index?.length ?? 0 };
}
