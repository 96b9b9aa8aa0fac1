import { spawnSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { createTempDirectory } from './support/directories.ts';

const ROOT = join(import.meta.dirname, '..');

const SOURCES = {
  'api/router.ts': "import '../features/team/router.ts';",
  'hosts/allowed.ts': "import '../api/router.ts';",
  'hosts/bypass.ts': "import '../storage/file.ts';",
  'features/team/router.ts': "import '../export/service.ts'; import './bypass.ts';",
  'features/team/bypass.ts': "import '../export/scopes.ts';",
  'features/export/service.ts': "import './scopes.ts';",
  'features/export/scopes.ts': "import '../../storage/file.ts';",
  'workers/upward.ts': "await import('../features/export/service.ts');",
  'storage/file.ts': "import '../ml/features/terms.ts';",
  'ml/features/terms.ts': '',
  'nlp/first.ts': "import type { Second } from './second.ts'; export type First = Second[];",
  'nlp/second.ts': "import type { First } from './first.ts'; export interface Second { parent: First }",
};

test('the import rules report each kind of violation, and no allowed import', () => {
  const directory = createTempDirectory();
  for (const [name, source] of Object.entries(SOURCES)) {
    const path = join(directory, 'src/main', name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, source);
  }
  const script = join(ROOT, 'node_modules/dependency-cruiser/bin/dependency-cruiser.mjs');
  const options = ['--config', join(ROOT, '.dependency-cruiser.js'), '--output-type', 'json'];
  const { stdout } = spawnSync(process.execPath, [script, 'src', ...options], { cwd: directory, encoding: 'utf8' });
  const violations = JSON.parse(stdout).summary.violations.map(({ rule, from }) => `${rule.name} ${from}`);
  expect(violations.sort()).toEqual([
    'features-use-each-other-through-service src/main/features/team/bypass.ts',
    'hosts-import-only-api src/main/hosts/bypass.ts',
    'imports-point-down src/main/workers/upward.ts',
    'no-cycles src/main/nlp/first.ts',
  ]);
});
