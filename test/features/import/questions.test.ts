import { describe, expect, test } from 'vitest';
import { createFile } from '../../formats/import-support.ts';
import { runCli } from '../../support/session.ts';
import { startImportProject } from './support.ts';

describe('an imported label that would replace a decision made in Assay', () => {
  const content = 'id,text,label\na,One,Non-TB\nb,Two,TB\nc,Three,Non-TB\nd,Four,TB\n';

  async function startWithDecisions() {
    const started = await startImportProject('tb');
    await started.run('id,text\na,One\nb,Two\nc,Three\n');
    for (const id of ['a', 'b']) await started.decide(started.rowOf(id), 'TB');
    return { ...started, listLabels: async () => (await started.standing()).map((line) => line.split(' ').at(-1)) };
  }

  test('is a question with a count, and changes nothing until it is answered', async () => {
    const { run, listLabels, count } = await startWithDecisions();
    expect(await run(content)).toMatchObject({ outcome: 'questions', replacements: 1 });
    expect([await listLabels(), count('documents')]).toEqual([['TB', 'TB'], 3]);
    expect(await run(content, { existingDecisions: 'keep' })).toMatchObject({ decisions: 2, keptDecisions: 1 });
    expect(await listLabels()).toEqual(['TB', 'TB', 'Non-TB', 'TB']);
  });

  test('replaces it on request, until the import is withdrawn', async () => {
    const { run, listLabels, api } = await startWithDecisions();
    const { batch } = await run(content, { existingDecisions: 'replace' });
    expect(await listLabels()).toEqual(['Non-TB', 'TB', 'Non-TB', 'TB']);
    await api.imports.withdraw({ batch });
    expect(await listLabels()).toEqual(['TB', 'TB']);
  });

  test('is no question for another annotator, whose label is stored separately', async () => {
    const { run } = await startWithDecisions();
    expect(await run(content, { annotator: 'Coder Z' })).toMatchObject({ decisions: 4, keptDecisions: 0 });
  });

  test('stops the command line, which names the options', async () => {
    const { path, session } = await startWithDecisions();
    const args = ['import', path, createFile('notes.csv', content), '--annotator', session.annotator];
    expect(await runCli(...args)).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(/would replace 1 decision made in Assay[^]*--keep-decisions.*--replace-decisions/),
    });
    expect((await runCli(...args, '--keep-decisions')).stderr).toMatch(/Kept 1 decision[^]*No patient column/);
  });
});

describe('note text after an unquoted comma', () => {
  test.each([
    ['tb', 'id,text,label\na,Cough, Smithson\n'],
    ['tb', 'id,text,label\na,Cough, Smithson,\n'],
    ['single', 'id,text,label\na,Cough, Mr Smithson\n'],
    ['tb', 'id,text,patient,label\na,Cough, Smithson,,\n'],
  ])('is rejected without being quoted (%s, %j)', async (template, content) => {
    const { run } = await startImportProject(template);
    const result = await run(`${content}b,Wheeze,\n`);
    expect(result).toMatchObject({ outcome: 'questions', rejected: 1 });
    expect(JSON.stringify(result)).not.toContain('Smithson');
  });

  test.each(['tb', 'icd'])('is an unknown label that the command line does not quote (%s)', async (template) => {
    const { path } = await startImportProject(template);
    const file = createFile('notes.csv', 'id,text,label\na,Given 1,000 mg daily since Mr Smithson came\n');
    const { stderr } = await runCli('import', path, file);
    expect(stderr).toContain('line 2: unknown label');
    expect(stderr).not.toContain('Smithson');
  });
});
