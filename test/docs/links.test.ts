import { globSync, readFileSync, writeFileSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { remark } from 'remark';
import remarkGfm from 'remark-gfm';
import remarkValidateLinks from 'remark-validate-links';
import { engine } from 'unified-engine';
import { expect, test } from 'vitest';
import { createTempDirectory } from '../support/directories.ts';

const REPOSITORY_ROOT = join(import.meta.dirname, '../..');

/** Returns one line for each relative link or anchor that does not resolve in the files that match `patterns`. */
async function findBrokenLinks(cwd: string, patterns: string[]): Promise<string[]> {
  const { promise, resolve, reject } = Promise.withResolvers();
  engine(
    {
      processor: remark,
      plugins: [remarkGfm, [remarkValidateLinks, { repository: false }]],
      cwd,
      files: globSync(patterns, { cwd }),
      out: false,
      reporter: () => '',
    },
    (error, _exitCode, context) => (error ? reject(error) : resolve(context.files)),
  );
  return (await promise).flatMap((file) => file.messages.map(({ line, reason }) => `${file.path}:${line} ${reason}`));
}

test('every relative link and anchor in the Markdown files resolves', async () => {
  expect(await findBrokenLinks(REPOSITORY_ROOT, ['*.md', '{bench,docs,resources,test}/**/*.md'])).toEqual([]);
});

test('a missing file and a missing anchor in another file are both reported', async () => {
  const directory = createTempDirectory();
  writeFileSync(join(directory, 'a.md'), '[valid](b.md#title)\n[anchor](b.md#absent)\n[file](c.md)\n');
  writeFileSync(join(directory, 'b.md'), '# Title\n');
  expect((await findBrokenLinks(directory, ['*.md'])).toSorted()).toEqual([
    expect.stringMatching(/^a\.md:2 .*absent/),
    expect.stringMatching(/^a\.md:3 .*c\.md/),
  ]);
});

test('every manual page that the source mentions exists', () => {
  const pages = globSync('src/**/*.{ts,svelte}', { cwd: REPOSITORY_ROOT }).flatMap(
    (path) => readFileSync(join(REPOSITORY_ROOT, path), 'utf8').match(/\bdocs\/[\w-]+\.md/g) ?? [],
  );
  expect(pages).not.toEqual([]);
  expect(pages.filter((page) => !existsSync(join(REPOSITORY_ROOT, page)))).toEqual([]);
});
