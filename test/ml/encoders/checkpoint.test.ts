import { cpSync, readFileSync, statSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { readCheckpoint } from '../../../src/main/ml/encoders/checkpoint.ts';
import { openTokenizer } from '../../../src/main/ml/encoders/checkpoint/tokenizer.ts';
import { createTempDirectory } from '../../support/directories.ts';
import expected from './fixtures/expected.json' with { type: 'json' };

function copyCheckpoint(name: string) {
  const directory = createTempDirectory();
  cpSync(join(import.meta.dirname, 'fixtures', name), directory, { recursive: true });
  return directory;
}

function editFile(directory: string, file: string, from: string | RegExp, to: string) {
  writeFileSync(join(directory, file), readFileSync(join(directory, file), 'latin1').replace(from, to), 'latin1');
}

describe.for(Object.entries(expected.checkpoints))('%s', ([name, { sums, ids }]) => {
  test('has the weights that transformers saved', async () => {
    const { weights } = await readCheckpoint(copyCheckpoint(name));
    expect(Object.keys(weights).sort()).toEqual(Object.keys(sums).sort());
    for (const [weight, sum] of Object.entries(sums)) {
      expect(weights[weight].data.reduce((total, value, index) => total + value * (index + 1), 0)).toBeCloseTo(sum, 6);
    }
  });

  test('gives the token ids that transformers gives', async () => {
    const tokenizer = openTokenizer((await readCheckpoint(copyCheckpoint(name))).tokenizer);
    expect(expected.texts.map((text) => [tokenizer.opening, ...tokenizer.ids(text), tokenizer.closing])).toEqual(ids);
  });
});

test('each token has its offsets in the text', async () => {
  const text = ' 🙂 Café,  coughs';
  const { starts, ends } = openTokenizer((await readCheckpoint(copyCheckpoint('electra'))).tokenizer).pieces(text);
  expect(starts.map((start, index) => text.slice(start, ends[index]))).toEqual(['🙂', 'Café', ',', 'cough', 's']);
});

test('a stated casing is followed, and a vocabulary saved on Windows reads the same', async () => {
  const directory = copyCheckpoint('bert');
  const cased = openTokenizer((await readCheckpoint(directory)).tokenizer);
  writeFileSync(join(directory, 'tokenizer_config.json'), '{ "do_lower_case": true }');
  editFile(directory, 'vocab.txt', /\n/g, '\r\n');
  expect(openTokenizer((await readCheckpoint(directory)).tokenizer).ids('Dry COUGH')).toEqual(cased.ids('dry cough'));
});

test.for([
  ['bert', 'pytorch_model.bin'],
  ['electra', 'pytorch_model.bin'],
  ['albert', 'model.safetensors'],
  ['albert', 'spiece.model'],
  ['bert', 'vocab.txt'],
  ['electra', 'tokenizer.json'],
  ['bert', 'config.json'],
])("%s's %s is refused wherever it is cut", async ([name, file]) => {
  const directory = copyCheckpoint(name);
  const { size } = statSync(join(directory, file));
  for (const fraction of [file.includes('model') ? 0.999 : 0.7, 0.5, 0.01, 0]) {
    truncateSync(join(directory, file), Math.floor(fraction * size));
    await expect(readCheckpoint(directory)).rejects.toThrow('cut short');
  }
});

test.for([
  ['pytorch_model.bin', 'collections\nOrderedDict', 'datetime\ndate', 'it asks for datetime.date'],
  ['config.json', '"gelu"', '"silu"', 'sets hidden_act to "silu"'],
  ['config.json', '"model_type": "bert"', '"model_type": "roberta"', 'not a BERT, ELECTRA or ALBERT'],
  ['config.json', '"num_hidden_layers": 2', '"num_hidden_layers": 3', 'layer.2.attention.self.query.weight is missing'],
  ['config.json', '"intermediate_size": 32', '"intermediate_size": 8', 'has the shape 32 × 16, not 8 × 16'],
  ['vocab.txt', '[MASK]', '[MASK]\nextra', 'more tokens than its model'],
])('%s with %j changed is refused by its cause', async ([file, from, to, cause]) => {
  const directory = copyCheckpoint('bert');
  editFile(directory, file, from, to);
  await expect(readCheckpoint(directory)).rejects.toThrow(cause);
});

test.for([
  ['an id far past any vocabulary', /("##y": ?)\d+/, '$11099999999'],
  ['a normaliser of no kind', '"BertNormalizer"', 'null'],
])('a tokenizer with %s is refused at once', async ([, from, to]) => {
  const directory = copyCheckpoint('electra');
  editFile(directory, 'tokenizer.json', from, to);
  await expect(readCheckpoint(directory)).rejects.toThrow('tokenizer.json is cut short or damaged');
});
