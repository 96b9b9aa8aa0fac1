// Selects the backups that rotation may delete.
import type { Backup } from '../../../shared/backups.ts';
import type { Connection } from '../connection.ts';
import { readCopy } from '../file.ts';
import { type DatabaseHandle, deriveHandle } from '../handle.ts';

const LARGE_BACKUP_BYTES = 256 * 2 ** 20;

/** Newest first, so that a decision that no other backup contains is usually the first one read. */
const SELECT_DECISIONS = `SELECT s.id AS documentId, c.id AS decisionId, b.id AS batchId
  FROM decisions c JOIN subjects s ON s.row = c.subject LEFT JOIN batches b ON b.row = c.batch ORDER BY c.row DESC`;
const FIND_DECISION = 'SELECT 1 FROM subjects s JOIN decisions c ON c.subject = s.row WHERE s.id = ? AND c.id = ?';

interface DecisionKey {
  documentId: string;
  decisionId: string;
  batchId: string | null;
}

/** Returns the backups beyond the retention limits. `backups` belong to one project, and are sorted newest first. */
export function findExpiredBackups<Each extends Backup>(backups: Each[]): Each[] {
  // A corrupt file cannot be read, so it may be the only one that contains a decision.
  const rotating = backups.filter(({ reason }) => reason !== 'manual' && reason !== 'damaged');
  return [...Map.groupBy(rotating, ({ reason }) => reason)].flatMap(([reason, group]) => {
    const isSmall = group[0].bytes <= LARGE_BACKUP_BYTES;
    const lastOfEachDay = [...Map.groupBy(group, ({ madeAt }) => madeAt.slice(0, 10)).values()].map(([last]) => last);
    const dayCount = reason !== 'automatic' ? 0 : isSmall ? 5 : 2;
    const retained = new Set([...group.slice(0, isSmall ? 3 : 2), ...lastOfEachDay.slice(0, dayCount)]);
    return group.filter((backup) => !retained.has(backup));
  });
}

/** Returns undefined if `read` fails, for whatever cause. Rotation takes that as a reason to delete nothing. */
function tryRead<Result>(read: () => Result): Result | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

/** Labels that came with a withdrawn import are ignored: they would keep its text in a backup indefinitely. */
function isRedundant(backup: Connection, retained: Connection[], withdrawnBatchIds: Set<string | null>): boolean {
  for (const { documentId, decisionId, batchId } of backup.iterate<DecisionKey>(SELECT_DECISIONS)) {
    if (withdrawnBatchIds.has(batchId)) continue;
    if (!retained.some((other) => tryRead(() => other.value(FIND_DECISION, documentId, decisionId)))) return false;
  }
  return true;
}

/**
 * Returns those of `expiredPaths` whose decisions are all in a backup that stays. `latest` is the backup that was
 * just written, and `retainedPaths` are the other backups that stay.
 */
export function findRedundantBackups(
  latest: DatabaseHandle,
  expiredPaths: string[],
  retainedPaths: string[],
): string[] {
  if (!expiredPaths.length) return [];
  using connections = new DisposableStack();
  const openBackup = (path: string): Connection => connections.use(readCopy(deriveHandle(latest, path)));
  const retained = [openBackup(latest.path), ...retainedPaths.flatMap((path) => tryRead(() => openBackup(path)) ?? [])];
  const withdrawnBatchIds = new Set(retained[0].values<string>('SELECT id FROM batches WHERE withdrawal IS NOT NULL'));
  const redundantPaths: string[] = [];
  for (const path of expiredPaths) {
    const backup = tryRead(() => openBackup(path));
    if (!backup) continue;
    if (tryRead(() => isRedundant(backup, retained, withdrawnBatchIds))) redundantPaths.push(path);
    else retained.push(backup);
  }
  return redundantPaths;
}
