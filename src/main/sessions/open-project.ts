import { UserError } from '../../shared/errors.ts';
import { isCorruptionError } from '../storage/errors.ts';
import type { Project } from '../storage/file.ts';
import type { ProjectLock } from '../storage/files/project-lock.ts';
import type { JobRegistry, JobView } from '../workers/job-registry.ts';
import { publishJobs } from '../workers/published-jobs.ts';

/** The part of `Session` that an open project calls. */
export interface ProjectMember {
  readonly jobs: JobRegistry;
  addNotice(message: string): void;
  reportError(error: unknown, preface?: string): void;
  stopTasks(): Promise<void>;
}

/** Background work that runs once for each open project. */
export interface ProjectTask {
  /** Interrupts the current run. Later runs still start. */
  interrupt?(): Promise<void>;
  /** Called before the project's lock is released. */
  finish(options: { backUp: boolean }): void | Promise<void>;
}

/** The state that all sessions on one project share: its lock, its one writing connection and its background tasks. */
export class OpenProject<Member extends ProjectMember> {
  readonly lock: ProjectLock;
  readonly sessions = new Set<Member>();
  readonly tasks: ProjectTask[] = [];
  /** If true, `close` runs an integrity check on the cache. */
  shouldCheckCache = false;
  #publishedTitles = '';

  constructor(lock: ProjectLock) {
    this.lock = lock;
  }

  get project(): Project {
    return this.lock.project;
  }

  /** The session that runs the project's scheduled jobs: the oldest one. */
  get primarySession(): Member {
    return [...this.sessions][0];
  }

  /** Throws if this is a working copy of a project that another computer has locked. `action` ends the message. */
  requireLock(action: string): void {
    const { detachedReason: apart } = this.lock;
    if (apart) throw new UserError(`${apart} Only whoever holds the project can ${action}.`);
  }

  /** Returns the running jobs of every session. */
  listJobs(): JobView[] {
    return [...this.sessions].flatMap(({ jobs }) => jobs.list());
  }

  /** Writes the titles of the running jobs to the cache, for other processes to read. */
  publishJobs(): void {
    const titles = this.listJobs().map(({ title }) => title);
    try {
      if (String(titles) !== this.#publishedTitles) publishJobs(this.project.cache, titles);
    } catch (error) {
      // On a full disk the job itself may still succeed, as an export to another disk does.
      this.flagIfCorrupt(error);
    }
    this.#publishedTitles = String(titles);
  }

  /** Stops the jobs and tasks of every session, except jobs of `exemptKinds`. The next change restarts the engines. */
  async stopBackgroundWork(exemptKinds: string[] = []): Promise<void> {
    const sessions = [...this.sessions];
    await Promise.all([
      ...sessions.map(({ jobs }) => jobs.cancelAll(exemptKinds)),
      ...this.tasks.map((task) => task.interrupt?.()),
    ]);
    await Promise.all(sessions.map((session) => session.stopTasks()));
  }

  /** Adds `message` to the notice of every session. */
  addNotice(message: string): void {
    for (const session of this.sessions) session.addNotice(message);
  }

  /** Reports to every session an error that no caller is waiting for. */
  reportError(error: unknown, preface?: string): void {
    this.flagIfCorrupt(error);
    for (const session of this.sessions) session.reportError(error, preface);
  }

  flagIfCorrupt(error: unknown): void {
    this.shouldCheckCache ||= isCorruptionError(error);
  }

  /** Finishes the tasks and releases the lock. Never rejects: errors go to `reportError`. */
  async close(options: { backUp: boolean }): Promise<void> {
    const report = (error: unknown): void => this.reportError(error);
    for (const task of this.tasks) await Promise.resolve(task.finish(options)).catch(report);
    await this.lock.release({ checkCache: this.shouldCheckCache }).catch(report);
  }
}
