import { loadBundledPdcm, openPdcm } from '../../src/main/clinical/padua/pdcm/model.ts';
import { createPaduaSuggester } from '../../src/main/tasks/padua-rules.ts';
import { createTask } from '../../src/main/tasks/templates.ts';
import { readCaseReports, readPaduaCases } from './padua-support.ts';
import { type Bench, computeMean, computePercentile, measureTime } from '../support/harness.ts';

export default async function ({ data, report }: Bench) {
  // A separate model, whose phrase cache no other benchmark has filled.
  const suggest = createPaduaSuggester(createTask('padua'), openPdcm(loadBundledPdcm().model));
  const reports = readCaseReports(data).map(({ text }) => ({ text, date: '2025-01-01' }));
  const warming = reports.splice(0, 50);
  for (const note of warming) suggest(note);
  for (const [name, notes] of Object.entries({ 'cases/padua': readPaduaCases(data), 'medcalc/facts': reports })) {
    const milliseconds = [];
    for (const note of notes) milliseconds.push(1000 * (await measureTime(() => suggest(note))).seconds);
    report(`${name}, characters a note`, computeMean(notes.map(({ text }) => text.length)));
    report(`${name}, mean a note`, computeMean(milliseconds), { unit: 'ms', atMost: 10 });
    report(`${name}, 95th percentile`, computePercentile(milliseconds, 0.95), { unit: 'ms' });
  }
}
