// Each note fills a window. A larger batch takes more runs, and no more memory.
import { runInElectron } from '../support/in-electron.ts';
import type { Bench } from '../support/harness.ts';
import { BASE, createGoldProject, getCachedEncoder } from './transformer-support.ts';

const WORDS = ['fever', 'cough', 'pain', 'blood'];

export default async function ({ report }: Bench) {
  const { name: encoder } = await getCachedEncoder(BASE);
  const rows = WORDS.map((word, index) => ({ id: word, text: `${word} `.repeat(510), labels: [WORDS[index % 2]] }));
  const { path, session, api } = await createGoldProject('transformer-memory', rows);
  for (const layers of ['all', 4]) {
    const request = {
      model: 'transformer',
      encoder,
      device: 'cpu',
      parameters: { layers, epochs: 2, tokenShare: 1 },
      afresh: true,
    };
    const result = runInElectron('transformers/transformer-job.ts', path, JSON.stringify(request));
    if (!result) break;
    const name = `BERT-base at 512 tokens, ${layers} layers`;
    report(`${name}, peak memory of the job`, result.bytes / 1e9, { unit: 'GB', atMost: 6 });
    report(`${name}, as estimated`, (await api.models.estimate(request)).bytes / 1e9, { unit: 'GB' });
  }
  await session.close();
}
