import { resolve } from 'node:path';
import { recordOutput, STREAM_PATH } from '../../storage/team/output-log.ts';
import type { Session } from '../../sessions/session.ts';

/**
 * Records a file that has been written, or with no `path` a stream. `readTextHashes` gives its documents.
 * A failure becomes a notice, because the file exists either way.
 */
export function logOutput(
  session: Session,
  kind: string,
  path: string | undefined,
  readTextHashes: () => number[],
): void {
  try {
    recordOutput(session.project, kind, path === undefined ? STREAM_PATH : resolve(path), readTextHashes());
  } catch (error) {
    session.reportError(error, `The ${kind} was written but not recorded, so removing a document will not list it.`);
  }
}
