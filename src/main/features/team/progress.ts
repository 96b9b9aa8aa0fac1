import { type AnnotatorProgress, readProgress } from '../../storage/team/progress.ts';
import type { JobContext } from '../../workers/job-context.ts';

export function readTeamProgress(_: null, { project }: JobContext): AnnotatorProgress[] {
  return readProgress(project);
}
