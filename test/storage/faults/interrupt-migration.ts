// Opens the project at argv[2], and kills its own process after the migration scripts have run and before they commit.
import { createRouterClient } from '@orpc/server';
import Database from 'better-sqlite3';
import { router } from '../../../src/main/api/router.ts';
import { createSession } from '../../../src/main/api/sessions.ts';

const { pragma } = Database.prototype;
Database.prototype.pragma = function (source, options) {
  // A one-page cache forces uncommitted pages to disk.
  if (source === 'synchronous = FULL') pragma.call(this, 'cache_size = 1');
  const result = pragma.call(this, source, options);
  if (source.startsWith('user_version =') && !this.memory) process.kill(process.pid, 'SIGKILL');
  return result;
};

const session = createSession({ launch: undefined, live: false });
await createRouterClient(router, { context: { session } }).projects.open({ path: process.argv[2] });
await session.close();
