import { statSync } from 'node:fs';
import untildify from 'untildify';
import { z } from 'zod';
import { pathInputSchema } from '../../sessions/path-inputs.ts';
import { procedure } from '../../sessions/procedure.ts';
import { completePathSchema, completePath, proposePathSchema, proposePath } from './service.ts';

export const filesRouter = {
  /** Opens the system's file dialog. Returns an empty array if the user cancels. */
  choose: procedure
    .input(
      z.object({
        mode: z.enum(['file', 'files', 'folder', 'save']),
        title: z.string(),
        extensions: z.array(z.string()).optional(),
        start: z.string().transform(untildify).optional(),
      }),
    )
    .handler(({ context, input }) => context.session.host.choosePaths?.(input) ?? []),

  complete: procedure.input(completePathSchema).handler(({ input }) => completePath(input)),

  /** The files among `paths` that exist, and that writing would replace. */
  listExisting: procedure
    .input(z.array(pathInputSchema))
    .handler(({ input }) => input.filter((path) => statSync(path, { throwIfNoEntry: false })?.isFile())),

  propose: procedure.input(proposePathSchema).handler(({ context, input }) => proposePath(context.session, input)),
};
