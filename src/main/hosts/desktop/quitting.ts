import { app, type BrowserWindow, dialog } from 'electron';
import { filterUserJobs } from '../../../shared/progress.ts';
import type { Session } from '../../api/sessions.ts';

/** Prompts before closing `window` cancels a job, and closes `session` before the app exits. */
export function installQuitHandlers(window: BrowserWindow, session: Session): void {
  // A system shutdown must not be blocked by the prompt.
  let isQuitting = false;
  app.once('before-quit', () => (isQuitting = true));

  window.on('close', async (event) => {
    const titles = filterUserJobs(session.jobs.list()).map(({ title }) => title);
    if (isQuitting || !titles.length) return;
    event.preventDefault();
    const { response } = await dialog.showMessageBox(window, {
      type: 'question',
      message: 'Stop the work that is under way?',
      detail: `${titles.join('\n')}\n\nYour decisions are saved.`,
      buttons: ['Keep working', 'Stop and quit'],
      cancelId: 0,
      noLink: true,
    });
    if (response === 1) app.quit();
  });

  // At shutdown or log-off, Windows emits neither before-quit nor will-quit. The shutdown is held until the app exits.
  // No dialog is shown: a working copy that cannot go back is marked on the first screen at the next start.
  const closeAndExit = (): void => void session.close().finally(() => app.exit());
  window.on('query-session-end', (event) => {
    event.preventDefault();
    closeAndExit();
  });
  window.on('session-end', closeAndExit);

  // Jobs roll back and the inference process is gone before Electron tears anything down.
  app.once('will-quit', (event) => {
    event.preventDefault();
    // A launch from now on starts an app of its own, since this one has no window to show.
    app.releaseSingleInstanceLock();
    session.dismissNotice();
    void session
      .close()
      .then(async () => {
        if (session.notice) await dialog.showMessageBox({ type: 'warning', message: session.notice });
      })
      .finally(() => app.exit());
  });
}
