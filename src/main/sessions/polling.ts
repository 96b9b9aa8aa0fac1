import type { OpenProject } from './open-project.ts';
import type { Session } from './session.ts';

const POLL_INTERVAL_MS = 1000;

/** Calls `poll` every second until the project closes, and reports its errors. */
export function startPolling(openProject: OpenProject<Session>, poll: (session: Session) => unknown): void {
  const timer = setInterval(() => {
    const session = openProject.primarySession;
    if (!session.isOpen) return;
    Promise.try(poll, session).catch((error: unknown) => openProject.reportError(error));
  }, POLL_INTERVAL_MS);
  openProject.tasks.push({ finish: () => clearInterval(timer) });
}
