import { projectProcedure } from '../../sessions/procedure.ts';
import { listRemovals } from '../../storage/team/removal.ts';
import { previewRemoval, removeDocumentsSchema, removeDocuments, selectionSchema } from './service.ts';

export const removalRouter = {
  removals: projectProcedure.handler(({ context }) =>
    listRemovals(context.project).map(({ id, person: annotator, reason, removedAt, wiped }) => ({
      ...{ id, person: annotator, reason, removedAt },
      isWiped: Boolean(wiped),
    })),
  ),

  removalReach: projectProcedure
    .input(selectionSchema)
    .handler(({ context, input }) => previewRemoval(context.session, input)),

  remove: projectProcedure
    .input(removeDocumentsSchema)
    .handler(({ context, input }) => removeDocuments(context.session, input)),
};
