export const backupReasons = {
  automatic: 'Automatic',
  manual: 'Asked for',
  migration: 'Before a change of format',
  restore: 'Before a restore',
  copy: 'A working copy that was merged',
  damaged: 'A damaged file, kept as it was',
};

export type BackupReason = keyof typeof backupReasons;

export interface BackupCounts {
  documentCount: number;
  /** The number of current answers and adjudications. Undone and superseded answers are not counted. */
  decisionCount: number;
}

export interface Backup {
  name: string;
  madeAt: string;
  reason: BackupReason;
  bytes: number;
}
