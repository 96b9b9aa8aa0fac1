import { copyFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { readConfig } from '../../src/main/ml/encoders/checkpoint/config.ts';
import { readTokenizer } from '../../src/main/ml/encoders/checkpoint/tokenizer-data.ts';
import { openTokenizer } from '../../src/main/ml/encoders/checkpoint/tokenizer.ts';
import { type Bench, computeMean, readRows, runPeer, createWorkDirectory } from '../support/harness.ts';

const MODELS = ['sentence-transformers/all-MiniLM-L6-v2', 'google-bert/bert-base-cased'];

export default function ({ data, report }: Bench) {
  const texts = [
    ...['pubmed/publication-types', 'studytype/dev'].flatMap((set) =>
      readRows(join(data, `${set}.jsonl.gz`)).map(({ text }) => text),
    ),
    ...readRows<{ text_es: string }>(join(data, 'codiesp/dev.jsonl.gz')).map(({ text_es }) => text_es),
  ];
  const work = createWorkDirectory('token-ids');
  writeFileSync(join(work, 'texts.json'), JSON.stringify(texts));
  const result = runPeer('pytorch', 'token_ids.py', join(work, 'texts.json'), ...MODELS);

  for (const name of MODELS) {
    const { folder: directory, ids } = result[name];
    const bare = createWorkDirectory('token-ids/bare');
    copyFileSync(join(directory, 'vocab.txt'), join(bare, 'vocab.txt'));
    for (const [source, from] of Object.entries({ 'tokenizer.json': directory, 'vocab.txt alone': bare })) {
      const tokenizer = openTokenizer(readTokenizer(from, readConfig(directory)));
      const equal = texts.map((text, index) => Number(String(tokenizer.ids(text)) === String(ids[index])));
      report(`${name}, ${source}: share of ${texts.length} texts with transformers' ids`, computeMean(equal), {
        atLeast: 1,
      });
    }
  }
}
