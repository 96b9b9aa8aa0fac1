// Validates a project file's format, and migrates it between format versions.
import { UserError } from '../../shared/errors.ts';
import type { Connection, WritingConnection } from './connection.ts';
import { createCorruptionError } from './errors.ts';
import { migrations } from './migrations/index.ts';
import { hasSchema } from './schema.ts';

/** "ASSY", in the SQLite header. */
const APPLICATION_ID = 0x41535359;

export function createNotAProjectError(path: string): UserError {
  return new UserError(`${path} is not an Assay project. To add its documents to a project, import it.`);
}

export const readFormatVersion = (file: Connection): number => file.value<number>('PRAGMA main.user_version')!;

export function isOutdated(file: Connection): boolean {
  return readFormatVersion(file) < migrations.length;
}

/** Throws unless `file` is a project of this format or an earlier one. `name` identifies it in error messages. */
export function checkFormat(file: Connection, name: string): void {
  // One snapshot, in case another process is migrating the file.
  file.database.transaction(() => {
    if (file.value('PRAGMA main.application_id') !== APPLICATION_ID) throw createNotAProjectError(name);
    const version = readFormatVersion(file);
    if (version > migrations.length) {
      throw new UserError(
        `${name} was saved by a newer Assay (format ${version}; this one reads up to ${migrations.length}). Update Assay to open it.`,
      );
    }
    if (version < 1 || !hasSchema(file, migrations.slice(0, version))) {
      throw createCorruptionError(
        name,
        'has tables, views or triggers other than Assay’s own, so it is not safe to open',
      );
    }
  })();
}

/** Runs the pending migrations of `file` in one transaction. */
export function migrateProject(file: WritingConnection): void {
  if (!isOutdated(file)) return;
  file.transaction(() => {
    for (const script of migrations.slice(readFormatVersion(file))) file.database.exec(script);
    file.database.pragma(`application_id = ${APPLICATION_ID}`);
    file.database.pragma(`user_version = ${migrations.length}`);
  });
}
