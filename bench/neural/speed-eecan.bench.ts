import { compareWithPyTorch, readExamples } from './network-support.ts';
import type { Bench } from '../support/harness.ts';

const DOCUMENTS = 2000;
/** PyTorch has no word2vec, so both sides start from random embeddings. */
const settings = { word2vecEpochs: 0, epochs: 4, leastSteps: 0 };

export default async function ({ data, report }: Bench) {
  const { parts, labels } = readExamples(data, 'ohsumed/train', 'ohsumed/test');
  const [training, tested] = [parts[0].slice(0, DOCUMENTS), parts[1]];
  await compareWithPyTorch('eecan', { multi: true, labels, training, tested, settings, trainsAtLeast: 1.5 }, report);
}
