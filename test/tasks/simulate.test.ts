import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { computeScreeningLoss } from '../../src/main/tasks/simulate.ts';
import { createTempDirectory } from '../support/directories.ts';
import { createTopicNotes } from '../support/topics.ts';
import { runCli, startSession } from '../support/session.ts';

function writeRows(rows) {
  const path = join(createTempDirectory(), 'rows.jsonl');
  writeFileSync(path, rows.map((row) => JSON.stringify(row)).join('\n'));
  return path;
}

const runSimulation = (input) => startSession().api.simulation.run(input);
const notes = createTopicNotes(90);

describe('simulate', () => {
  it('prints the order and the curve, the same for the same seed', async () => {
    const [file, test] = [writeRows(notes), writeRows([...createTopicNotes(60, 2), notes[0]])];
    const options = ['--task', 'single', '--test', test, '--budget', '15', '--seed', '4', '--json'];
    const { stdout, stderr } = await runCli('simulate', file, ...options);
    const { order, curve } = JSON.parse(stdout);
    expect(new Set(order).size).toBe(15);
    expect(curve.map(({ labels }) => labels)).toEqual([0, 10, 15]);
    expect(curve[0].accuracy).toBe(0);
    expect(curve[2].accuracy).toBeGreaterThan(0.9);
    expect(stderr).toContain('Left out of the test: 1 document');
    expect(await runSimulation({ file, test, task: 'single', budget: 15, seed: 4 })).toMatchObject({ order, curve });
  });

  it('does not read a label before its document is queued', async () => {
    const request = { task: 'single', labels: ['heart', 'gut', 'brain'], budget: 12 };
    const { order } = await runSimulation({ ...request, file: writeRows(notes) });
    const scrambled = notes.map((note) => (order.includes(note.id) ? note : { ...note, labels: ['gut'] }));
    expect((await runSimulation({ ...request, file: writeRows(scrambled) })).order).toEqual(order);
  });

  it('screens from one included and one excluded record, which the order leaves out', async () => {
    const records = notes.map((note) => ({ ...note, labels: [note.labels[0] === 'gut' ? 'included' : 'excluded'] }));
    const { start, order, curve, loss } = await runSimulation({ file: writeRows(records), task: 'screening' });
    expect(start.map((id) => records.find((record) => record.id === id).labels[0])).toEqual(['included', 'excluded']);
    expect([...start, ...order].sort()).toEqual(records.map(({ id }) => id).sort());
    expect(curve.at(-1)).toMatchObject({ labels: 88, recall: 1 });
    expect(loss).toBeLessThan(0.1);
  });

  it('replays ICD codes', async () => {
    const rows = range(6).map((index) => ({ text: `Visit ${index}. Essential hypertension.`, labels: ['I10'] }));
    const test = writeRows([{ text: 'Essential hypertension.', labels: ['I10'] }]);
    const { order, curve } = await runSimulation({ file: writeRows(rows), test, task: 'icd', budget: 3 });
    expect(order).toHaveLength(3);
    expect(curve.at(-1).microF1).toBe(1);
  });

  it('orders by date, and never queues an unlabelled document', async () => {
    const file = writeRows([
      { id: 'late', text: 'a', labels: ['x'], date: '2021-01-01' },
      { id: 'open', text: 'b', date: '2019-01-01' },
      { id: 'early', text: 'c', labels: ['y'], date: '2020-01-01' },
    ]);
    const { order, notices } = await runSimulation({ file, task: 'single', strategy: 'oldest' });
    expect(order).toEqual(['early', 'late']);
    expect(notices).toEqual([expect.stringContaining('no agreed label for 1 document')]);
  });

  it.each([
    ['single', [{ text: 'a' }], /no labels to replay/],
    ['single', [{ text: 'a', labels: ['x', 'y'] }], /line 1: .*takes one label/],
    ['screening', [{ text: 'a', labels: ['perhaps'] }], /line 1: There is no label “perhaps”/],
    ['screening', [{ text: 'a', labels: ['excluded'] }], /one included and one excluded/],
  ])('rejects a %s file of %j', async (task, rows, message) => {
    await expect(runSimulation({ file: writeRows(rows), task })).rejects.toThrow(message);
  });
});

it('counts the pairs that screening put in the wrong order', () => {
  // Two included and three excluded make six pairs. The second included record came after two excluded ones.
  expect(computeScreeningLoss([true, false, false, true], 5)).toBeCloseTo(2 / 6);
});

function range(length) {
  return [...Array(length).keys()];
}
