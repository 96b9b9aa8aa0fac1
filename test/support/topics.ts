import { createSeededRandom } from '../../src/shared/random.ts';

const vocabulary = {
  heart: 'heart angina infarct aorta valve murmur coronary palpitation stent atrium ventricle systole',
  gut: 'gut colon ulcer liver bowel stomach bile reflux pancreas jaundice rectum duodenum',
  brain: 'brain seizure cortex neuron migraine tremor dementia aphasia spine ataxia palsy meningitis',
};
const filler = 'patient clinic review visit history plan report ward week morning letter doctor nurse family'.split(
  ' ',
);

/** Made-up notes on three topics in turn. Two notes of one topic often share none of its words. */
export function createTopicNotes(count: number, seed = 1) {
  const random = createSeededRandom(seed);
  const sampleWords = (words: string[], length: number) =>
    Array.from({ length }, () => words[Math.floor(random() * words.length)]);
  return Array.from({ length: count }, (_, index) => {
    const [label, words] = Object.entries(vocabulary)[index % 3];
    const text = [...sampleWords(filler, 4), ...sampleWords(words.split(' '), 4), ...sampleWords(filler, 3)].join(' ');
    return { id: `n${seed}-${index}`, text, labels: [label] };
  });
}
