// The command line as npm installs it, outside the checkout and on the system's own Node.
import { execFileSync, spawnSync } from 'node:child_process';
import { mkdirSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { packageDirectory } from '../../scripts/window.ts';
import { outsideCheckout, runLoop } from './installed.ts';
import { expect, test } from './window.ts';

const buildUserEnv = (env) => ({ ...outsideCheckout(env), ONNXRUNTIME_NODE_INSTALL: 'skip' });
const runNpm = (cwd: string, env, ...args: string[]) =>
  execFileSync('npm', [...args, '--prefer-offline', '--no-audit'], { cwd, env: buildUserEnv(env), stdio: 'pipe' });

test.describe.configure({ timeout: 600_000 });

test.beforeEach(({ folder, env }) => {
  test.skip(process.platform === 'win32', 'npm lays its programs out in another way on Windows');
  const args = ['view', 'zod', 'version', '--prefer-online', '--fetch-retries=0', '--fetch-timeout=20000'];
  test.skip(
    spawnSync('npm', args, { cwd: folder, env: buildUserEnv(env) }).status !== 0,
    'npm’s registry cannot be reached',
  );
});

test('installed from npm pack, the command line runs the loop', async ({ folder, env }) => {
  // The checkout has been built for these tests.
  runNpm(packageDirectory, env, 'pack', '--ignore-scripts', '--pack-destination', folder);
  const [tarball] = readdirSync(folder).filter((name) => name.endsWith('.tgz'));
  runNpm(folder, env, 'install', '--global', '--prefix', join(folder, 'prefix'), `./${tarball}`);
  expect(readdirSync(join(folder, 'prefix/lib/node_modules/assay'))).not.toContain('test');
  await runLoop(join(folder, 'prefix/bin/assay'), folder, outsideCheckout(env));
});

test('installed from a git address, the command line runs the loop', async ({ folder, env }) => {
  // A repository of the files as they are now, committed or not.
  const repository = join(folder, 'assay.git');
  execFileSync('git', ['init', '--quiet', '--bare', repository]);
  const settings = ['user.name=Test', 'user.email=test@example.org', 'commit.gpgsign=false'].flatMap((setting) => [
    '-c',
    setting,
  ]);
  for (const args of [
    ['add', '--all'],
    ['commit', '--quiet', '--message=Test'],
  ]) {
    execFileSync('git', [...settings, '--git-dir', repository, '--work-tree', '.', ...args], {
      cwd: packageDirectory,
    });
  }

  const prefix = join(folder, 'tools');
  mkdirSync(prefix);
  runNpm(prefix, env, 'init', '--yes');
  runNpm(prefix, env, 'install', `git+${pathToFileURL(repository)}`);
  await runLoop(join(prefix, 'node_modules/.bin/assay'), folder, outsideCheckout(env));
});
