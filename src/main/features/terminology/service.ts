import { z } from 'zod';
import { UserError } from '../../../shared/errors.ts';
import type { Label } from '../../../shared/task.ts';
import { parseCode, parseRange } from '../../clinical/icd/ranges.ts';
import type { TerminologyRelease } from '../../clinical/icd/terminology.ts';
import { pathInputSchema } from '../../sessions/path-inputs.ts';
import type { Session } from '../../sessions/session.ts';
import { readLabelTask, updateLabel } from '../../storage/task.ts';
import { requireEditableLabels } from '../../tasks/label-editing.ts';
import { terminologyJobs } from './worker.ts';

const dateSchema = z.iso.date('Write the date as 2026-10-01');

const textListSchema = z.array(z.string().trim().max(200)).transform((items) => [...new Set(items.filter(Boolean))]);

export const addReleaseSchema = z.object({
  paths: z.array(pathInputSchema).min(1),
  system: z.string().trim().min(1).max(60).optional(),
  validFrom: dateSchema.optional(),
  validTo: dateSchema.optional(),
});

export async function addRelease(
  session: Session,
  input: z.infer<typeof addReleaseSchema>,
): Promise<TerminologyRelease & { codes: number; indexTerms: number }> {
  const release = await session.runJob('Installing a terminology', terminologyJobs.installTerminology, input);
  session.notifyChanged();
  return release;
}

export const setLabelMappingSchema = z.object({
  id: z.string(),
  codes: textListSchema.optional(),
  phrases: textListSchema.optional(),
});

/** Sets the code ranges, the phrases or both that suggest a label. */
export function setLabelMapping(
  session: Session,
  { id, codes, phrases }: z.infer<typeof setLabelMappingSchema>,
): Label {
  const { project } = session;
  const invalidCode = codes?.find((text) => !parseRange(text));
  if (invalidCode)
    throw new UserError(`“${invalidCode}” is not an ICD code or range. Write one as E11, I50.2 or A15-A19.`);
  requireEditableLabels(readLabelTask(project, id));
  const label = updateLabel(project, id, {
    codes: codes?.map((text) => parseCode(text) ?? text.toUpperCase()),
    phrases,
  });
  session.notifyChanged();
  return label;
}
