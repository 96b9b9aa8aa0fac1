import type { Session } from '../../sessions/session.ts';
import { readSettings } from '../../storage/task.ts';
import { Engine } from './engine.ts';
import { labellingJobs } from './worker.ts';

export type { EngineState } from './engine.ts';

const engines = new WeakMap<Session, Engine>();

/** Starts an engine that ranks the queue of the session's annotator, until the session closes its project. */
export function startEngine(session: Session): void {
  const { openProject, project } = session;
  const view = { person: session.annotator, strategy: readSettings(project).strategy, batch: null };
  const engine = new Engine(project, view, session.inference.functions, () => session.notifyListeners());
  engines.set(session, engine);
  session.tasks.push({
    refresh: () => engine.refresh(),
    stop() {
      // A corrupt cache is one cause of an engine failure.
      if (engine.state.failure) openProject.shouldCheckCache = true;
      if (!session.isOpen) engines.delete(session);
      return engine.stop();
    },
  });
}

/** Undefined if no project is open, or if the host is not live. */
export function getEngine(session: Session): Engine | undefined {
  return engines.get(session);
}

/** Applies the rules to every document, for a host without an engine. */
export function prelabelDocuments(session: Session): Promise<void> {
  return session.runJob('Pre-labelling', labellingJobs.prelabel, null);
}
