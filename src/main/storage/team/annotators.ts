import { UserError } from '../../../shared/errors.ts';
import { describePackageOwner } from '../../../shared/team.ts';
import type { Connection } from '../connection.ts';
import { isSameAnnotator } from '../history.ts';

/** Returns the annotator of the work package that the project was created from, if any. */
export function readPackageOwner(project: Connection): string | undefined {
  return project.value<string>('SELECT annotator FROM package_origin');
}

/** `action` completes "Only the lead's project can …". */
export function requireLead(project: Connection, action: string): void {
  const owner = readPackageOwner(project);
  if (owner !== undefined)
    throw new UserError(`This is ${owner}'s work package. Only the lead's project can ${action}.`);
}

/** Throws unless `name` is the work package's owner, who would count as two annotators under a second name. */
export function checkAnnotator(project: Connection, name: string): void {
  const owner = readPackageOwner(project);
  if (owner !== undefined && !isSameAnnotator(owner, name)) throw new UserError(describePackageOwner(owner));
}

/** Returns the annotators who have decided in Assay or were assigned a package. Imported annotators are excluded. */
export function listAnnotators(project: Connection): string[] {
  return project.values<string>(
    'SELECT annotator FROM decisions WHERE batch IS NULL UNION SELECT annotator FROM assignments ORDER BY 1',
  );
}
