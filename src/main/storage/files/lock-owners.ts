// Each process that has a project open writes a lock record beside it, because SQLite's locks do not apply across
// computers.
import { hash, randomBytes } from 'node:crypto';
import { lstatSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { hostname, uptime } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { z } from 'zod';
import { UserError } from '../../../shared/errors.ts';
import { formatTime } from '../../../shared/format.ts';
import { removePathSync } from '../../file-operations.ts';
import { isProcessRunning } from '../../processes.ts';

const MAX_RECORD_BYTES = 2000;
const recordSchema = z.object({ person: z.string(), computer: z.string(), since: z.iso.datetime() });

/** The project is locked by another computer. */
export class ProjectLockedError extends UserError {}

interface LockRecordFile {
  path: string;
  locationHash: string;
  pid: number;
}

function describeOwner(record: string): string {
  try {
    const stats = lstatSync(record);
    const text = stats.isFile() && stats.size <= MAX_RECORD_BYTES ? readFileSync(record, 'utf8') : '';
    const { person: annotator, computer, since } = recordSchema.parse(JSON.parse(text));
    return `${annotator} on ${computer}, since ${formatTime(since)}`;
  } catch {
    return 'somebody on another computer';
  }
}

/** One process's lock on a project. Processes on one computer that open the same file share the lock. */
export class LockOwner {
  readonly #project: string;
  readonly #annotator: string;
  readonly #locationHash: string;
  readonly record: string;

  /** `file` is what SQLite will open: the project, or a working copy. */
  constructor(project: string, file: string, annotator: string) {
    this.#project = project;
    this.#annotator = annotator;
    this.#locationHash = hash('sha256', `${hostname()}\n${file === project ? '' : file}`).slice(0, 8);
    this.record = `${project}-held-${this.#locationHash}-${process.pid}-${randomBytes(2).toString('hex')}`;
  }

  #listOtherRecords(): LockRecordFile[] {
    const [directory, prefix] = [dirname(this.#project), `${basename(this.#project)}-held-`];
    return readdirSync(directory).flatMap((name) => {
      const [, locationHash, pid] =
        (name.startsWith(prefix) && /^(\w{8})-(\d+)-\w{4}$/.exec(name.slice(prefix.length))) || [];
      const path = join(directory, name);
      return locationHash && path !== this.record ? [{ path, locationHash, pid: Number(pid) }] : [];
    });
  }

  #isLive({ path, pid }: LockRecordFile): boolean {
    // After a reboot, `pid` may have been reused by another program.
    const modifiedMs = lstatSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
    return isProcessRunning(pid) && modifiedMs > Date.now() - uptime() * 1000;
  }

  /** Describes the lock owner on another computer, or returns undefined if there is none. */
  findRemoteOwner(): string | undefined {
    const recordFile = this.#listOtherRecords().find(({ locationHash }) => locationHash !== this.#locationHash);
    return recordFile && describeOwner(recordFile.path);
  }

  /**
   * Writes the record before checking for other owners, so that at least one of two concurrent callers sees the other.
   */
  claim({ takeOver = false } = {}): void {
    const record = { person: this.#annotator, computer: hostname(), since: new Date().toISOString() };
    removePathSync(this.record);
    try {
      writeFileSync(this.record, JSON.stringify(record), { flag: 'wx' });
      for (const recordFile of this.#listOtherRecords()) {
        if (recordFile.locationHash === this.#locationHash ? !this.#isLive(recordFile) : takeOver)
          removePathSync(recordFile.path);
      }
      const remoteOwner = this.findRemoteOwner();
      if (remoteOwner) throw new ProjectLockedError(`${this.#project} is held by ${remoteOwner}.`);
    } catch (error) {
      this.release();
      throw error;
    }
  }

  release(): void {
    removePathSync(this.record);
  }

  /** Also deletes the records that this computer left when a working copy could not be written back. */
  releaseAll(): void {
    this.release();
    for (const { path, locationHash } of this.#listOtherRecords())
      if (locationHash === this.#locationHash) removePathSync(path);
  }
}
