import { buildCorpus } from '../../src/main/ml/models/corpus.ts';
import { createSeededRandom } from '../../src/shared/random.ts';
import { settingsSchema } from '../../src/shared/settings.ts';

export const topics = {
  heart: ['angina', 'stent', 'murmur', 'valve'],
  lung: ['wheeze', 'sputum', 'inhaler', 'bronchus'],
  skin: ['rash', 'blister', 'eczema', 'ointment'],
};

const filler = 'clinic visit morning review letter ward nurse plan daughter transport weekly chart'.split(' ');

/** Made-up notes: filler words, a word of their own, and three words of each of their topics. */
export function createKeywordNotes(count: number, { multi = false, seed = 1 } = {}) {
  const random = createSeededRandom(seed);
  const sampleWords = (words: string[], length: number) =>
    Array.from({ length }, () => words[Math.floor(random() * words.length)]);
  const names = Object.keys(topics);
  return Array.from({ length: count }, (_, index) => {
    const labels = multi ? names.filter((_, bit) => (index >> bit) & 1) : [names[index % names.length]];
    const words = [
      ...sampleWords(filler, 3),
      ...labels.flatMap((label) => sampleWords(topics[label], 3)),
      ...sampleWords(filler, 3),
    ];
    return { id: `n${seed}-${index}`, text: `${words.join(' ')} ref${seed}x${index}.`, labels };
  });
}

export const createKeywordTask = (multi: boolean) => ({
  isExclusive: !multi,
  labels: Object.keys(topics).map((id) => ({ id, name: id, codes: [], phrases: [] })),
  settings: settingsSchema.parse({}),
});

export function createKeywordCorpus(count: number, { multi = false } = {}) {
  const documents = createKeywordNotes(count, { multi }).map((note) => ({ ...note, group: note.id }));
  return buildCorpus(createKeywordTask(multi), documents);
}
