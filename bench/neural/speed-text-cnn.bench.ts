import { compareWithPyTorch, readExamples } from './network-support.ts';
import type { Bench } from '../support/harness.ts';

const DOCUMENTS = 5000;

export default async function ({ data, report }: Bench) {
  const { parts, labels } = readExamples(data, 'medical-abstracts/pool');
  const [training, tested] = [parts[0].slice(0, DOCUMENTS), parts[0].slice(DOCUMENTS)];
  await compareWithPyTorch(
    'text-cnn',
    { multi: false, labels, training, tested, settings: {}, trainsAtLeast: 3 },
    report,
  );
}
