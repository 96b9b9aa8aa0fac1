import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { evaluationJobs } from '../../src/main/features/evaluation/worker.ts';
import { importJobs } from '../../src/main/features/import/worker.ts';
import { defineJobs, indexJobs } from '../../src/main/workers/job-definition.ts';
import { RestartableThread } from '../../src/main/workers/supervisor.ts';
import { UserError } from '../../src/shared/errors.ts';
import { startProject } from '../support/session.ts';

describe.for(['runInThread', 'runInProcess'])('%s', (method) => {
  async function getJobError(definition, createInput) {
    const { session, folder } = await startProject('tb');
    const job = { signal: new AbortController().signal, progress() {} };
    return session[method](job, definition, createInput(folder)).catch((error) => error);
  }

  test('rejects with a bug as the child threw it, with its class and stack', async () => {
    const error = await getJobError(evaluationJobs.contest, () => null);
    expect(error).toBeInstanceOf(TypeError);
    expect(error.stack).toMatch(/at .*compareOnValidation .*model-comparison\.ts:\d+/);
  });

  test('rejects with a UserError that the child threw', async () => {
    const error = await getJobError(importJobs.previewFile, (directory) => ({ path: join(directory, 'absent.csv') }));
    expect(error).toBeInstanceOf(UserError);
    expect(error.message).toContain('absent.csv');
  });
});

test('a thread that crashes reports its error, and starts again on the next call', async () => {
  const onCrash = vi.fn();
  // The engine throws while it starts, because `handle` is missing.
  const thread = new RestartableThread({ role: 'engine' }, { onCrash });
  onTestFinished(() => thread.stop());
  for (const crashCount of [1, 2]) {
    const error = await thread.call((engine) => engine.suggest(1)).catch((error) => error);
    expect(error).toBeInstanceOf(TypeError);
    expect(error.stack).toContain('engine-worker.ts');
    expect(onCrash).toHaveBeenCalledTimes(crashCount);
    expect(thread.isRunning).toBe(false);
  }
});

test('stopping a thread rejects its pending call, and is no crash', async () => {
  const onCrash = vi.fn();
  const thread = new RestartableThread({ role: 'lookup' }, { onCrash });
  const result = thread.call((lookups) => lookups.releases()).catch((error) => error);
  await thread.stop();
  expect(await result).toMatchObject({ name: 'UserError', message: 'The background work was stopped.' });
  expect(onCrash).not.toHaveBeenCalled();
});

test('two job definitions cannot have one name', () => {
  const createJobs = () => defineJobs({ count: async () => () => 0 });
  expect(() => indexJobs([createJobs(), createJobs()])).toThrow('named "count"');
});
