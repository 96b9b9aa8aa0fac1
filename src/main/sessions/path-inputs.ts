import { resolve } from 'node:path';
import untildify from 'untildify';
import { z } from 'zod';
import { goldSourceSchema } from '../../shared/assessment.ts';

/** A path that a user typed. Text fields and Windows shells pass a leading `~` through, so it is expanded here. */
export const pathInputSchema = z.string().min(1).transform(untildify);

export const absolutePathSchema = pathInputSchema.transform((path) => resolve(path));

export const goldSourceInput = goldSourceSchema.extend({ file: pathInputSchema.optional() });
