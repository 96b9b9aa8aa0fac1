import { z } from 'zod';
import { columnChoicesSchema, dateOrderSchema } from '../../../shared/importing.ts';
import { pathInputSchema } from '../../sessions/path-inputs.ts';
import { projectProcedure } from '../../sessions/procedure.ts';
import { createChunkStream } from '../../sessions/stream.ts';
import type { PredictedChunk } from './predict.ts';
import { predictionJobs } from './worker.ts';

/** Suggestions for the documents of a file, which is not imported. */
export const predictProcedure = projectProcedure
  .input(
    z.object({ file: pathInputSchema, columns: columnChoicesSchema.optional(), dateOrder: dateOrderSchema.optional() }),
  )
  .handler(({ context: { session }, input }) =>
    createChunkStream<PredictedChunk>((send) =>
      session.jobs.run('predict', 'Predicting', (job) => session.runInThread(job, predictionJobs.predict, input, send)),
    ),
  );
