// The API that a host needs before it has a session. It imports no feature, so the window can open first.
export { logError, getLogPath, logEvent } from '../logging.ts';
export { rendererDirectory, preloadScript, getResourcePath } from '../paths.ts';
export { listRecentProjects, updatePreferences, readPreferences } from '../sessions/preferences.ts';
export { setUserInterface } from '../user-interface.ts';
