import { execFileSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { fitMainEffects } from '../../../src/main/ml/metrics/effects.ts';
import { resolveGrid, listTrials } from '../../../src/main/features/training/neural/searches.ts';
import { shouldPruneTrial } from '../../../src/main/ml/neural/tuning.ts';
import { runCli, BIN, startProject } from '../../support/session.ts';
import { createTopicProject } from './support.ts';

const checkpoint = (name: string) => join(import.meta.dirname, '../encoders/fixtures', name);
const cnn = (rate: number[], more = {}) => ({
  ...{ learners: ['text-cnn'], device: 'cpu', ...more },
  grid: { rate, embedding: [8], filters: [8], epochs: [4] },
});

/** Collects the step of each trial that is run. */
function recordTrials(session, onStep?: (step: string) => void) {
  const steps = new Set<string>();
  session.subscribe(() => {
    const step = session.jobs.list()[0]?.step;
    if (step && !steps.has(step) && steps.add(step)) onStep?.(step);
  });
  return steps;
}

test('an effect is a mean with the interval of a two-way analysis of variance', () => {
  // The residuals are ±0.01 four times and 0 twice, so the variance is 0.0004 / 2. t with 2 degrees of freedom is 4.30.
  const [rows] = fitMainEffects([0.5, 0.6, 0.7, 0.58, 0.7, 0.82], [[...'aaabbb'], [...'xyzxyz']], 100);
  expect(rows.get('a')!.value).toBeCloseTo(0.6, 9);
  expect(rows.get('b')!.high).toBeCloseTo(0.7 + 4.3 * Math.sqrt(0.0002 / 3), 2);
  expect(rows.get('b')!.high - 0.7).toBeGreaterThan(0.034);
});

test('an effect is adjusted for confounding by other factors', () => {
  // Only the second factor has an effect, and `b` is confounded with its better level.
  const [first] = fitMainEffects([0.5, 0.5, 0.8, 0.5, 0.8, 0.8], [[...'aaabbb'], [...'xxyxyy']], 100);
  expect(first.get('a')!.value).toBeCloseTo(first.get('b')!.value, 6);
});

test('a trial is pruned only when it is significantly behind, after the minimum epochs', () => {
  const otherCurves = [0.6, 0.7, 0.8, 0.3].map((score) => [score - 0.1, score, 0.99]);
  expect(shouldPruneTrial([0.3, 0.4], otherCurves, 100)).toBe(true);
  expect(shouldPruneTrial([0.1], otherCurves, 100)).toBe(false);
  expect(shouldPruneTrial([0.3, 0.4], otherCurves.slice(1), 100)).toBe(false);
  expect(shouldPruneTrial([0.75, 0.4], otherCurves, 100)).toBe(false);
  expect(shouldPruneTrial([0.6, 0.65], otherCurves, 5)).toBe(false);
});

test('a cancelled search resumes on its own documents, stops a hopeless trial, and reuses trials for another grid', async () => {
  const { api, session, decideMore } = await createTopicProject();
  const rates = [0.02, 0.021, 0.022, 0.023];
  const steps = recordTrials(session, (step) => step === 'Trial 3 of 4' && void session.jobs.cancelAll());
  await expect(api.models.tune(cnn(rates))).rejects.toThrow('Cancelled');
  expect((await api.models.searched({ name: 'text-cnn' })).learners[0].candidates).toHaveLength(2);

  await decideMore(1);
  const resumed = recordTrials(session);
  expect((await api.models.tune(cnn(rates))).documents).toBe(90);
  expect([...resumed]).toEqual(['Trial 3 of 4', 'Trial 4 of 4']);

  await api.decisions.undo({});
  steps.clear();
  const [{ candidates, effects }] = (await api.models.tune(cnn([...rates, 1e-9]))).learners;
  expect([...steps]).toEqual(['Trial 5 of 5']);
  expect(candidates.map(({ stopped, curve }) => [stopped, curve.length])).toEqual([
    ...Array(4).fill([false, 4]),
    [true, 2],
  ]);
  expect(effects).toMatchObject([{ setting: 'rate', values: [1e-9, ...rates].map((value) => ({ value })) }]);
}, 180_000);

test("the transformer's usual grid, and what is refused before any trial", async () => {
  const { api, project } = await startProject('single');
  const tune = (request) => api.models.tune({ learners: ['transformer'], ...request });
  await expect(tune({})).rejects.toThrow('needs an encoder');
  for (const source of ['bert', 'albert']) await api.encoders.add({ source: checkpoint(source) });
  const grid = resolveGrid(project, 'transformer', { overrides: {} });
  const trials = listTrials({ grid, seed: 1, trials: Infinity });
  expect(new Set(trials.map((trial) => JSON.stringify(trial))).size).toBe(2 * 2 * 3 * 5 * 3 * 3);

  await expect(tune({ grid: { rate: [1e-5, 7] } })).rejects.toThrow('parameter rate');
  await expect(tune({ grid: { lr: [1e-5] } })).rejects.toThrow('no parameter “lr”');
  await expect(tune({ learners: ['transformer', 'svm'] })).rejects.toThrow('on its own');
  await expect(tune({ learners: ['svm'], shard: { index: 1, of: 2 } })).rejects.toThrow('are for networks');
  await expect(tune({})).rejects.toThrow('Tuning needs two labels');
});

test('a classic learner takes a grid too', async () => {
  const { api } = await createTopicProject();
  const [{ candidates, effects }] = (await api.models.tune({ learners: ['naive-bayes'], grid: { alpha: [0.1, 1] } }))
    .learners;
  expect(candidates.map(({ parameters }) => parameters.alpha).sort()).toEqual([0.1, 1]);
  expect(effects[0].values[0].estimate.value).toBeCloseTo(
    candidates.find(({ parameters }) => parameters.alpha === 0.1).macroF1,
    9,
  );
});

test.skipIf(process.platform === 'win32')(
  'the Slurm script runs shards, which merge into the whole search',
  async () => {
    const { api, folder: directory, path } = await createTopicProject(45);
    for (const source of ['bert', 'albert']) await api.encoders.add({ source: checkpoint(source) });
    await api.projects.close();
    const [results, scratch] = ['results', 'scratch'].map((name) => join(directory, name));
    mkdirSync(scratch);
    writeFileSync(join(directory, 'assay'), `#!/bin/sh\nexec "${process.execPath}" "${BIN}" "$@"\n`, { mode: 0o700 });
    const options = [
      '--model',
      'transformer',
      '--encoder',
      'bert,albert',
      '--device',
      'cpu',
      '--grid',
      'epochs=1',
      'layers=1',
    ];
    for (const id of ['1', '2']) {
      const slurm = { SLURM_ARRAY_TASK_ID: id, SLURM_ARRAY_TASK_COUNT: '2', SLURM_TMPDIR: scratch };
      const env = { ...process.env, ...slurm, PATH: `${directory}:${process.env.PATH}` };
      execFileSync('bash', [join(import.meta.dirname, '../../../docs/tune.sbatch'), path, results, ...options], {
        env,
        stdio: 'pipe',
      });
    }
    expect(readdirSync(scratch)).toEqual([]);

    const paths = readdirSync(results).map((name) => join(results, name));
    await api.projects.open({ path });
    expect((await api.models.mergeTrials({ paths: paths.slice(1) })).learners[0].candidates).toHaveLength(1);
    const odd = join(directory, 'odd.json');
    writeFileSync(odd, readFileSync(paths[0], 'utf8').replace('"key":"', '"key":"0'));
    await expect(api.models.mergeTrials({ paths: [...paths, odd] })).rejects.toThrow('not shards of one search');
    writeFileSync(odd, readFileSync(paths[0]).subarray(0, 99));
    await expect(api.models.mergeTrials({ paths: [odd] })).rejects.toThrow('cut short');
    await expect((await startProject('single')).api.models.mergeTrials({ paths })).rejects.toThrow('another project');
    await api.projects.close();

    const { stdout, stderr } = await runCli('tune', path, '--merge', ...paths);
    expect(stdout).toMatch(/encoder +albert .*●.*\n +bert .*●/);
    expect(stderr).toContain('2 of 2 trials done');
    expect(stderr).toMatch(/train PROJECT --model transformer --encoder (al)?bert --set epochs=1 layers=1/);
  },
);
