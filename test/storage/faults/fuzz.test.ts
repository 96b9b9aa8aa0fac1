import { spawnSync } from 'node:child_process';
import { closeSync, openSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { createKeywordNotes, topics } from '../../support/keyword-notes.ts';
import { startProject } from '../../support/session.ts';
import { runJobsInThisThread } from './support.ts';

/** For a longer search: ASSAY_FUZZ=SEED,ROUNDS. */
const [seed, rounds] = (process.env.ASSAY_FUZZ ?? '1,60').split(',').map(Number);
/** CPU time per input, which is independent of machine load, and the peak memory of the process. */
const LIMITS = { seconds: 3, megabytes: 700 };

test('mutated files end in documents or a clear error, within a time and a memory cap', async () => {
  const notes = createKeywordNotes(12);
  const {
    api,
    folder: directory,
    session,
    project,
    decide,
  } = await startProject('single', notes, {
    labels: Object.keys(topics),
  });
  runJobsInThisThread(session);
  for (let row = 1; row <= 9; row++) await decide(row, notes[row - 1].labels[0]);
  await api.models.train({ model: 'naive-bayes' });
  const { packages } = await api.team.packages.write({ people: ['Coder A'], folder: directory, passphrase: null });
  const returned = await api.team.packages.return({ path: join(directory, 'a.assay-return'), passphrase: null });
  const packed = {
    work: readFileSync(packages[0].path),
    return: readFileSync(returned.path),
    model: project.value('SELECT bytes FROM model_files'),
  };
  for (const [name, bytes] of Object.entries(packed)) writeFileSync(join(directory, name), gunzipSync(bytes));

  const log = openSync(join(directory, 'results'), 'w');
  const args = [
    '--max-old-space-size=400',
    join(import.meta.dirname, 'fuzzer.ts'),
    JSON.stringify({ folder: directory, seed, rounds }),
  ];
  const { status, stderr } = spawnSync(process.execPath, args, { stdio: ['ignore', log, 'pipe'], timeout: 540_000 });
  closeSync(log);
  const lines = readFileSync(join(directory, 'results'), 'utf8').split('\n').filter(Boolean);
  expect(status, `after ${lines.at(-1)}: ${stderr}`).toBe(0);

  const results = lines.map((line) => JSON.parse(line));
  const failures = results.filter(
    ({ outcome, message = '', round, seconds }) =>
      outcome === 'crashed' ||
      /undefined|\[object |is not a function/.test(message) ||
      (round && seconds > LIMITS.seconds),
  );
  expect(failures.map(({ name, round, seconds, message }) => `${name} ${round}, ${seconds} s: ${message}`)).toEqual([]);
  expect(results.find(({ megabytes }) => megabytes > LIMITS.megabytes)).toBeUndefined();
  // Every unmutated sample parses, and some mutation of each is rejected. The exception is note.txt, since any text is
  // a valid note.
  expect(results.filter(({ round, outcome }) => !round && outcome !== 'read')).toEqual([]);
  const rejectedNames = new Set(results.filter(({ outcome }) => outcome === 'refused').map(({ name }) => name));
  expect(results.filter(({ name, round }) => !round && !rejectedNames.has(name)).map(({ name }) => name)).toEqual([
    'note.txt',
  ]);
}, 600_000);
