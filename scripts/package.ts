// npm run package [-- --dir] [-- --output DIRECTORY]: the desktop app for this platform. --dir leaves it unpacked.
import { execFileSync } from 'node:child_process';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { build } from 'electron-builder';
import manifest from '../package.json' with { type: 'json' };
import { createBuilderConfig } from '../packaging/config.ts';
import { packageDirectory } from './window.ts';

const { values } = parseArgs({ options: { dir: { type: 'boolean' }, output: { type: 'string', default: 'dist' } } });
const output = resolve(values.output);
const { platform, arch } = process;

await build({
  projectDir: packageDirectory,
  dir: values.dir,
  config: { ...createBuilderConfig(platform, arch), directories: { output } },
});

// electron-builder would download 7-Zip for this.
if (platform === 'linux' && !values.dir) {
  const archive = join(output, `Assay-${manifest.version}-linux-${arch}.tar.gz`);
  const unpacked = arch === 'x64' ? 'linux-unpacked' : `linux-${arch}-unpacked`;
  execFileSync('tar', [
    '-czf',
    archive,
    '-C',
    output,
    '--owner=0',
    '--group=0',
    `--transform=s/^${unpacked}/Assay/`,
    unpacked,
  ]);
  console.log(archive);
}
