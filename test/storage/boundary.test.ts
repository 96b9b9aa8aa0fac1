import { ESLint } from 'eslint';
import { expect, test } from 'vitest';

const eslint = new ESLint();

async function isRejected(code: string, directory: string) {
  const [{ messages, fatalErrorCount }] = await eslint.lintText(code, { filePath: `src/main/${directory}/example.ts` });
  expect(fatalErrorCount).toBe(0);
  return messages.some(({ message }) => message.startsWith('Only storage/'));
}

test.each([
  `import Database from 'better-sqlite3';`,
  `await import('node:sqlite');`,
  `new WritingConnection(handle);`,
  `reader.database.close();`,
  `const { database } = reader;`,
  `reader.all('select 1');`,
  'reader.run(`delete from ${table}`);',
  `this.#project.value(query);`,
  `cache.run(query);`,
  `hasDocument('patient IS NOT NULL');`,
  'const query = `SELECT row FROM ${table}`;',
])('ESLint allows %s only in storage/', async (code) => {
  expect(await isRejected(code, 'features/export')).toBe(true);
  expect(await isRejected(code, 'storage')).toBe(false);
});

test('ESLint allows methods of the same names on other objects', async () => {
  expect(
    await isRejected(`cache.get(key); labels.get('selected'); jobs.run('export'); Promise.all(calls);`, 'tasks'),
  ).toBe(false);
});
