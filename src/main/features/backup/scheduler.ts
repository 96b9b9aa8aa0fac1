import { statSync } from 'node:fs';
import type { OpenProject, ProjectTask } from '../../sessions/open-project.ts';
import type { Session } from '../../sessions/session.ts';
import { hasSubjects } from '../../storage/document-lookups.ts';
import { getProjectId } from '../../storage/file.ts';
import {
  getBackupInterval,
  type BackupRequest,
  listBackups,
  createBackup,
  SMALL_PROJECT_BYTES,
} from '../../storage/files/backups.ts';
import { countChangedRows, readCreationTime } from '../../storage/project-state.ts';
import { backupJobs } from './worker.ts';

const CHECK_INTERVAL_MS = 5000;
/** The delay after opening, when load is highest, and the minimum interval before a failed backup is retried. */
const BACKUP_DELAY_MS = 120_000;

/** Makes an open project's automatic backups, and renews its lock to detect a takeover. */
export class BackupScheduler implements ProjectTask {
  readonly #openProject: OpenProject<Session>;
  readonly #isLive: boolean;
  readonly #timer?: NodeJS.Timeout;
  #backedUpChangeCount = 0;
  #earliestBackupTime = Date.now() + BACKUP_DELAY_MS;
  #running?: { controller: AbortController; ended: Promise<void> };
  #isRenewing = false;

  constructor(openProject: OpenProject<Session>, isLive: boolean) {
    this.#openProject = openProject;
    this.#isLive = isLive;
    if (!isLive) return;
    this.#timer = setInterval(() => {
      this.#renewLock().catch((error: unknown) => openProject.reportError(error));
      this.#backUpInBackground().catch((error: unknown) => this.#reportFailure(error));
    }, CHECK_INTERVAL_MS);
  }

  async #renewLock(): Promise<void> {
    const lock = this.#openProject.lock;
    if (lock.detachedReason || this.#isRenewing) return;
    this.#isRenewing = true;
    await lock.renew().finally(() => (this.#isRenewing = false));
    if (!lock.detachedReason || !lock.project.isOpen) return;
    const takeoverMessage = `Somebody has taken the project over. ${lock.detachedReason}`;
    if (lock.copy)
      return this.#openProject.addNotice(`${takeoverMessage} You can go on: your decisions are merged later.`);
    // Two computers must never write to one file.
    const sessions = [...this.#openProject.sessions];
    await Promise.all(sessions.map((session) => session.close()));
    for (const session of sessions) session.addNotice(`${takeoverMessage} Your decisions so far are in it.`);
  }

  /** Counts the rows that this process has changed. Each process backs up its own changes. */
  #countChanges(): number {
    return countChangedRows(this.#openProject.lock.project);
  }

  #isDue({ closing }: { closing: boolean }): boolean {
    const { project, detachedReason: apart } = this.#openProject.lock;
    if (apart || this.#countChanges() === this.#backedUpChangeCount || !hasSubjects(project)) return false;
    const { size } = statSync(project.path);
    const isSmall = size <= SMALL_PROJECT_BYTES;
    if (closing && this.#isLive) return isSmall;
    // A command blocks on its backup, so for a large project the first interval starts at the creation time.
    const creationTime = isSmall || this.#isLive ? undefined : readCreationTime(project);
    const lastBackupTime = listBackups(project.original, getProjectId(project))[0]?.madeAt ?? creationTime;
    return lastBackupTime === undefined || Math.abs(Date.now() - Date.parse(lastBackupTime)) >= getBackupInterval(size);
  }

  #buildRequest(): BackupRequest {
    const { handle, original } = this.#openProject.lock.project;
    return { source: handle, original, reason: 'automatic' };
  }

  #reportFailure(error: unknown): void {
    this.#openProject.reportError(error, 'No backup could be made.');
  }

  /** Runs outside the job registry: no caller awaits it, and closing the project aborts it. */
  async #backUpInBackground(): Promise<void> {
    const session = this.#openProject.primarySession;
    if (this.#running || Date.now() < this.#earliestBackupTime || this.#openProject.listJobs().length) return;
    if (!this.#isDue({ closing: false })) return;
    const changeCount = this.#countChanges();
    const controller = new AbortController();
    const { signal } = controller;
    const ended = session.runInThread({ signal, progress: () => {} }, backupJobs.backUp, this.#buildRequest()).then(
      () => void (this.#backedUpChangeCount = changeCount),
      (error: unknown) => void (signal.aborted || this.#reportFailure(error)),
    );
    this.#running = { controller, ended };
    await ended;
    this.#running = undefined;
    this.#earliestBackupTime = Date.now() + BACKUP_DELAY_MS;
  }

  async interrupt(): Promise<void> {
    this.#running?.controller.abort();
    await this.#running?.ended;
  }

  /** Call just before the project is closed. */
  async finish({ backUp }: { backUp: boolean }): Promise<void> {
    clearInterval(this.#timer);
    await this.interrupt();
    try {
      if (backUp && this.#isDue({ closing: true })) await createBackup(this.#buildRequest());
    } catch (error) {
      this.#reportFailure(error);
    }
  }
}
