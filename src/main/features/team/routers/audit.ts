import { z } from 'zod';
import { checkExtension } from '../../../../shared/file-extensions.ts';
import { checkPathUnused } from '../../../formats/atomic.ts';
import { absolutePathSchema } from '../../../sessions/path-inputs.ts';
import { projectProcedure } from '../../../sessions/procedure.ts';
import { readOutcome } from '../../../storage/gold.ts';
import { readVisibleHistory } from '../../../storage/team/adjudication.ts';
import { listDecidedTextHashes } from '../../../storage/team/output-log.ts';
import { logOutput } from '../../privacy/service.ts';
import { teamJobs } from '../worker.ts';
import { questionRowInput } from './inputs.ts';

export const auditRouter = {
  history: projectProcedure
    .input(questionRowInput)
    .handler(({ context: { project, annotator }, input: { row, question } }) => ({
      outcome: readOutcome(project, row, question) ?? null,
      entries: readVisibleHistory(project, row, annotator, question),
    })),

  /** Writes the audit trail as CSV, and returns how many rows it has. */
  audit: projectProcedure
    .input(z.object({ path: absolutePathSchema, replace: z.boolean().default(false) }))
    .handler(async ({ context: { project, session }, input }) => {
      checkExtension(input.path, '.csv', 'CSV');
      checkPathUnused(input.path, input.replace);
      const rowCount = await session.runJob('Writing the audit trail', teamJobs.auditTrail, input);
      logOutput(session, 'audit trail', input.path, () => listDecidedTextHashes(project));
      return rowCount;
    }),
};
