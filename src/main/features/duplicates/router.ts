import { z } from 'zod';
import { projectProcedure } from '../../sessions/procedure.ts';
import { findDuplicateSetSchema, findDuplicateSet } from './service.ts';
import { duplicateJobs } from './worker.ts';

export const duplicatesRouter = {
  of: projectProcedure
    .input(findDuplicateSetSchema)
    .handler(({ context, input }) => findDuplicateSet(context.session, input)),

  list: projectProcedure
    .input(z.object({ count: z.number().int().min(1).optional(), each: z.number().int().min(2).optional() }))
    .handler(({ context: { annotator, session }, input }) =>
      session.runJob('Finding duplicates', duplicateJobs.listDuplicates, { annotator, ...input }),
    ),
};
