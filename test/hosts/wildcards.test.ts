import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Command } from 'commander';
import { expect, test } from 'vitest';
import { expandPathLists } from '../../src/main/hosts/cli/wildcards.ts';
import { createTempDirectory } from '../support/directories.ts';

function parseArguments(...args: string[]) {
  const command = new Command().arguments('<id> [files...]').option('--merge <files...>');
  command.hook('preAction', expandPathLists).action(() => {});
  command.parse(args, { from: 'user' });
  const [id, files] = command.processedArgs;
  return { id, files, merge: command.opts().merge };
}

test('wildcards are expanded in path lists only, and brackets and braces stay literal', () => {
  const directory = join(createTempDirectory(), 'ward {a,b} [1]');
  mkdirSync(directory);
  const paths = ['[x] 1.csv', '[x] 2.csv', 'x 3.csv'].map((name) => join(directory, name));
  for (const path of paths) writeFileSync(path, '');
  const [all, bracketed, unmatched] = ['*.csv', '[x] ?.csv', '*.txt'].map((name) => join(directory, name));

  expect(parseArguments(all, bracketed, unmatched, '--merge', all)).toEqual({
    id: all,
    files: [paths[0], paths[1], unmatched],
    merge: paths,
  });
});
