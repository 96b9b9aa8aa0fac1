// Measures the defaults of `train --model transformer`. The time budget is large, so that the metrics do not depend on
// the machine.
import { join } from 'node:path';
import { createStratifiedSplit } from '../../src/main/ml/metrics/splits.ts';
import { type Bench, readRows } from '../support/harness.ts';
import { createGoldProject, getCachedEncoder, SMALL, writeRows } from './transformer-support.ts';

export default async function ({ data, report }: Bench) {
  const { name: encoder } = await getCachedEncoder(SMALL);

  async function measure(set: string, [learned, tested]: object[][], atLeast: number) {
    const { folder: directory, session, api } = await createGoldProject(`transformer-${set}`, learned);
    const model = await api.models.train({
      model: 'transformer',
      encoder,
      device: 'cpu',
      parameters: { minutes: 1000 },
    });
    const { figures } = await api.evaluation.evaluate({ file: writeRows(join(directory, 'test.jsonl'), tested) });
    await session.close();
    const { macro, overall, calibration } = figures!;
    const gaps = calibration.reduce(
      (total, { count, probability, value }) => total + count * Math.abs(probability - value),
      0,
    );
    report(`${set}, validation score of the network alone`, model.network.curve[model.network.epoch - 1].score);
    report(`${set}, validation score of the blend`, model.validation.score);
    report(`${set}, accuracy`, overall.accuracy!.value);
    report(`${set}, macro-F1`, macro.f1!.value, { atLeast });
    report(`${set}, calibration error`, gaps / calibration.reduce((total, { count }) => total + count, 0), {
      atMost: 0.05,
    });
  }

  await measure(
    'studytype',
    ['train', 'dev'].map((part) => readRows(join(data, `studytype/${part}.jsonl.gz`))),
    0.78,
  );

  const papers = readRows(join(data, 'pubmed/publication-types.jsonl.gz')).filter(
    ({ labels }) => labels[0] !== 'guideline',
  );
  const { train, test } = createStratifiedSplit(
    papers.map(({ labels }, group) => ({ labels, group })),
    0.3,
    1,
  );
  await measure(
    'publication-types',
    [train, test].map((part) => part.map((index) => papers[index])),
    0.85,
  );
}
