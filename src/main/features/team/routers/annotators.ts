import { z } from 'zod';
import { settingsSchema } from '../../../../shared/settings.ts';
import { annotatorSchema } from '../../../../shared/team.ts';
import { projectProcedure } from '../../../sessions/procedure.ts';
import { listAnnotators } from '../../../storage/team/annotators.ts';
import { countGoldLost } from '../../../storage/team/overlap-preview.ts';
import { teamJobs } from '../worker.ts';

const annotatorPairSchema = z.tuple([annotatorSchema, annotatorSchema]).nullable().default(null);

export const annotatorsRouter = {
  people: projectProcedure.handler(({ context }) => listAnnotators(context.project)),

  /** How many documents would lose their gold under these settings. It changes nothing. */
  countGoldLost: projectProcedure
    .input(settingsSchema.pick({ annotators: true, overlapShare: true }))
    .handler(({ context, input }) => countGoldLost(context.project, input)),

  progress: projectProcedure.handler(({ context }) => context.session.runJob('Counting', teamJobs.progress, null)),

  /** With `pair`, the confusion matrix covers only those two annotators. */
  agreement: projectProcedure
    .input(z.object({ pair: annotatorPairSchema, question: z.string().optional() }))
    .handler(({ context, input }) => context.session.runJob('Measuring agreement', teamJobs.agreement, input)),

  confused: projectProcedure
    .input(
      z.object({
        pair: annotatorPairSchema,
        question: z.string().optional(),
        labels: z.array(z.string()),
        row: z.number().int(),
        column: z.number().int(),
      }),
    )
    .handler(({ context, input }) => context.session.runJob('Finding documents', teamJobs.confusedDocuments, input)),
};
