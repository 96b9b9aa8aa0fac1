import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { createInterface } from 'node:readline';
import { writeCountingEncoder } from '../support/encoder.ts';
import { expect } from './window.ts';

/** A user's environment: the system's own Node and npm, and nothing that a script of this checkout has set. */
export function outsideCheckout(env) {
  const PATH = env.PATH.split(delimiter).filter((directory) => !directory.includes('node_modules'));
  const inherited = Object.entries(env).filter(([name]) => !/^(npm_|NODE$|INIT_CWD$)/.test(name));
  return { ...Object.fromEntries(inherited), PATH: PATH.join(delimiter) };
}

/** Runs the loop through an installed `assay`, by way of SQLite, threads, the terminology, ONNX Runtime and the page. */
export async function runLoop(program: string, cwd: string, env) {
  const assay = (...args: string[]) => execFileSync(program, args, { cwd, env, encoding: 'utf8', stdio: 'pipe' });
  const findings = ['pulmonary tuberculosis', 'bronchopneumonia'];
  const labelledRows = Array.from(
    { length: 12 },
    (_, n) => `k${n},Case ${n} is ${findings[n % 2]}.,${n % 2 ? 'Non-TB' : 'TB'}`,
  );
  writeFileSync(
    join(cwd, 'ward notes.csv'),
    ['id,text,label', 'new,Miliary tuberculosis.,', ...labelledRows].join('\n'),
  );
  writeFileSync(join(cwd, 'later.jsonl'), JSON.stringify({ id: 'x', text: 'Cough, from bronchopneumonia.' }));

  assay('new', 'p.assay', '--task', 'tb', '--blind-share', '0');
  assay('import', 'p.assay', 'ward notes.csv');
  expect(JSON.parse(assay('queue', 'p.assay', '--json'))).toMatchObject([{ id: 'new', labels: ['TB'] }]);
  assay('label', 'p.assay', 'new', 'TB');
  assay('train', 'p.assay', '--model', 'logistic');
  expect(JSON.parse(assay('predict', 'p.assay', 'later.jsonl')).labels).toEqual(['Non-TB']);
  expect(assay('export', 'p.assay').trim().split('\n')).toHaveLength(13);
  // Adding an encoder runs it once.
  assay('models', 'add', writeCountingEncoder(join(cwd, 'counting')));
  expect(() => assay('status', 'missing.assay')).toThrow(expect.objectContaining({ status: 1 }));

  const server = spawn(program, ['serve'], { cwd, env });
  try {
    const [url] = await once(createInterface(server.stdout), 'line');
    expect(await (await fetch(url)).text()).toContain('<title>Assay</title>');
  } finally {
    server.kill();
    await once(server, 'exit');
  }
}
