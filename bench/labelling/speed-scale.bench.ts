// Both interfaces at 1,000, 100,000 and 1,000,000 documents. ASSAY_SIZES=1000,100000 picks sizes; the largest needs 8 GB of disk.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import type { ElectronApplication, Page } from '@playwright/test';
import { runAssay } from '../support/command-line.ts';
import { writeCorpus } from './scale-support.ts';
import { type Bench, measureTime, createWorkDirectory } from '../support/harness.ts';
import {
  canOpenWindow,
  decideMany,
  waitForFirstNote,
  openScreen,
  launchWindow,
  waitUntilIdle,
} from './window-support.ts';

const SIZES = (process.env.ASSAY_SIZES ?? '1000,100000,1000000').split(',').map(Number);
const SEARCHES = ['patients', 'tuberculosis', '"myocardial infarction"', 'hepat renal', 'the', '1-500'];

/** Samples the resident memory of every process but the window's, and returns the function that gives the peak in MB. */
async function watchMemory(app: ElectronApplication) {
  await app.evaluate(({ app }) => {
    const others = () => app.getAppMetrics().filter(({ type }) => type !== 'Tab' && type !== 'GPU');
    const total = () => others().reduce((sum, { memory }) => sum + memory.workingSetSize, 0);
    setInterval(() => (globalThis.peak = Math.max(globalThis.peak ?? 0, total())), 250);
  });
  return async () => ((await app.evaluate(() => globalThis.peak)) * 1024) / 1e6;
}

/** Sets a filter's field, and gives the milliseconds until the list and its count are painted. */
function filter(page: Page, field: string, value: string | number): Promise<number> {
  return page.evaluate(
    ([field, value]) => {
      const [input, list] = [document.querySelector(`[aria-label="${field}"]`), document.querySelector('.documents')];
      const startTime = performance.now();
      if (typeof value === 'number') input.selectedIndex = value;
      else input.value = value;
      for (const name of ['input', 'change']) input.dispatchEvent(new Event(name, { bubbles: true }));
      return new Promise((done) => {
        const painted = () => requestAnimationFrame(() => setTimeout(() => done(performance.now() - startTime)));
        const observer = new MutationObserver(() => list.ariaBusy === 'false' && (observer.disconnect(), painted()));
        observer.observe(list, { attributeFilter: ['aria-busy'] });
      });
    },
    [field, value],
  );
}

async function timeImportStart(project: string, file: string, report: Bench['report']) {
  runAssay('new', project, '--task', 'disease');
  const { app, page } = await launchWindow(project);
  await app.evaluate(({ dialog }, path) => (dialog.showOpenDialog = async () => ({ filePaths: [path] })), file);
  const { seconds } = await measureTime(async () => {
    await page.getByRole('button', { name: 'Choose files…' }).click();
    await page.getByRole('main').getByRole('button', { name: 'Import', exact: true }).click();
    await openScreen(page, 'Label');
    await waitForFirstNote(page);
  });
  report('choosing a file to the first note', seconds, { unit: 's', atMost: 10 });
  await app.close();
}

async function timeWindow(project: string, size: number, report: Bench['report']) {
  const first = await launchWindow(project);
  const firstPeak = await watchMemory(first.app);
  await waitForFirstNote(first.page);
  report('first opening, until indexed', (await measureTime(() => waitUntilIdle(first.page))).seconds, { unit: 's' });
  const peaks = [await firstPeak()];
  await first.app.close();

  const opening = await measureTime(async () => {
    const window = await launchWindow(project);
    await waitForFirstNote(window.page);
    return window;
  });
  const { app, page } = opening.result;
  const peak = await watchMemory(app);
  report('cold start to first note', opening.seconds, { unit: 's', atMost: 2 });
  report('then, until the learner is ready', (await measureTime(() => waitUntilIdle(page))).seconds, { unit: 's' });
  const { note, queue } = await decideMany(page, 40);
  report('keypress to next note painted, p95', note, { unit: 'ms', atMost: 50 });
  report('decision to re-ranked queue painted, p95', queue, { unit: 'ms', atMost: 1000 });

  await openScreen(page, 'Documents');
  await page.locator('.documents[aria-busy=false]').waitFor();
  for (const search of SEARCHES)
    report(`search ${search}`, await filter(page, 'Search', search), { unit: 'ms', atMost: 200 });
  await filter(page, 'Search', '');
  for (const [field, option] of [
    ['State', 1],
    ['State', 3],
    ['State', 4],
    ['Gold label', 2],
    ['Suggested label', 2],
  ] as const) {
    report(`filter by ${field}, option ${option}`, await filter(page, field, option), { unit: 'ms', atMost: 200 });
    await filter(page, field, 0);
  }
  const atMost = size > 100_000 ? 2000 : 700;
  report('peak memory apart from the window', Math.max(...peaks, await peak()), { unit: 'MB', atMost });
  await app.close();
}

export default async function ({ data, report: reportAny }: Bench) {
  if (!canOpenWindow('speed-scale', data)) return;
  for (const size of SIZES) {
    const report: Bench['report'] = (name, ...rest) => reportAny(`${size.toLocaleString('en')}: ${name}`, ...rest);
    const directory = createWorkDirectory(`scale-${size}`);
    const [project, file, fresh] = ['scale.assay', 'corpus.jsonl', 'fresh.jsonl'].map((name) => join(directory, name));
    const command = (name: string, ...words: string[]) => {
      const { seconds, megabytes } = runAssay(name, project, ...words);
      report(`assay ${name}`, seconds, { unit: `s, ${Math.round(megabytes)} MB` });
    };
    writeCorpus(data, file, size);
    writeCorpus(data, fresh, 1000, 2);

    await timeImportStart(join(directory, 'stopped.assay'), file, report);
    command('new', '--task', 'disease');
    command('import', file);
    await timeWindow(project, size, report);
    command('status');
    command('queue');
    command('label', '1-1', 'neoplasms');
    command('documents', 'tuberculosis');
    command('duplicates');
    command('train', '--model', 'logistic');
    command('evaluate');
    command('predict', fresh);
    command('export', '--all', '-o', join(directory, 'all.jsonl'));
    if (!process.env.ASSAY_KEEP) rmSync(directory, { recursive: true });
  }
}
