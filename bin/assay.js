#!/usr/bin/env node
import { spawn } from 'node:child_process';
import { existsSync } from 'node:fs';
import module from 'node:module';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

const cli = new URL('../out/main/cli.js', import.meta.url);

function fail(message) {
  console.error(`assay: ${message}`);
  process.exit(1);
}

/** The Node that `npm ci` installs beside Assay, for systems whose own is too old. */
function bundledNode() {
  try {
    const require = module.createRequire(import.meta.url);
    const node = join(dirname(require.resolve('node/package.json')), require('node/package.json').bin.node);
    return existsSync(node) ? node : undefined;
  } catch {
    return undefined;
  }
}

if (!existsSync(cli)) fail('Assay is not built yet. Run `npm ci && npm run build`.');

if (parseInt(process.versions.node) >= 26) {
  process.on('disconnect', () => process.kill(process.pid, 'SIGKILL'));
  process.channel?.unref();
  await import(cli);
} else {
  const node = bundledNode() ?? fail(`Assay needs Node 26, and this is ${process.version}. Run \`npm ci\` to get it.`);
  // The channel closes if this process is killed, which takes the other one with it.
  const child = spawn(node, [fileURLToPath(import.meta.url), ...process.argv.slice(2)], {
    stdio: ['inherit', 'inherit', 'inherit', 'ipc'],
  });
  // On Windows, the child gets console events itself, and `kill` would end it before it closes the project.
  const forwardSignal = (signal) => process.platform !== 'win32' && child.kill(signal);
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGBREAK']) process.on(signal, () => forwardSignal('SIGTERM'));
  process.on('SIGHUP', () => forwardSignal('SIGHUP'));
  child.on('exit', (status) => process.exit(status ?? 1));
}
