// Renaming a project file leaves its backups in a directory that has the former name.
import { accessSync, constants, existsSync, readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { getBackupDirectory } from '../sidecar-files.ts';
import { type Project, getProjectId, readCopy } from '../file.ts';
import { listBackups } from './backups.ts';
import { type DatabaseHandle, deriveHandle } from '../handle.ts';

interface BackupSearchResult {
  /** Those in the project's own directory of backups, then those in `orphanedDirectories`. */
  backups: { path: string }[];
  /** Directories beside the project that hold its backups under a former name. */
  orphanedDirectories: string[];
  /** The former paths of the project that no file has taken since. */
  formerPaths: string[];
  /** Copies of the project beside it. Each is a project of its own, with its own backups. */
  projectCopies: string[];
}

/** A file that cannot be read counts as a copy, so that its backups are left unchanged. */
function isProjectCopy(handle: DatabaseHandle, id: string): boolean {
  if (!existsSync(handle.path)) return false;
  try {
    using file = readCopy(handle);
    return getProjectId(file) === id;
  } catch {
    return true;
  }
}

export function listAllBackups(project: Project): BackupSearchResult {
  const { original } = project;
  const id = getProjectId(project);
  const suffix = getBackupDirectory('');
  const siblingPaths = readdirSync(dirname(original), { withFileTypes: true })
    .filter((entry) => entry.isDirectory() && entry.name.endsWith(suffix))
    .map(({ name }) => join(dirname(original), name.slice(0, -suffix.length)))
    .filter((path) => path !== original && isReadable(getBackupDirectory(path)) && listBackups(path, id).length);
  const projectCopies = siblingPaths.filter((path) => isProjectCopy(deriveHandle(project.handle, path), id));
  const orphanedPaths = siblingPaths.filter((path) => !projectCopies.includes(path));
  return {
    backups: [original, ...orphanedPaths].flatMap((path) => listBackups(path, id)),
    orphanedDirectories: orphanedPaths.map(getBackupDirectory),
    formerPaths: orphanedPaths.filter((path) => !existsSync(path)),
    projectCopies,
  };
}

/** On a network share, the backups of another user's project may be unreadable. */
function isReadable(directory: string): boolean {
  try {
    accessSync(directory, constants.R_OK | constants.X_OK);
    return true;
  } catch {
    return false;
  }
}
