import { createSeededRandom } from '../../../src/shared/random.ts';

const WORDS = {
  heart: 'angina murmur valve stent palpitations aorta',
  lung: 'cough wheeze sputum bronchus inhaler pleura',
};
const FILLER = 'seen clinic review plan stable follow visit home family work sleep diet walk nurse letter form'.split(
  ' ',
);

/** Fictional notes whose words determine their label, with a label noise of 1 in 12. */
export function fictionalNotes(count: number, seed = 1, names = ['heart', 'lung']) {
  const random = createSeededRandom(seed);
  const pick = (words, size) => Array.from({ length: size }, () => words[Math.floor(random() * words.length)]);
  return Array.from({ length: count }, (_, index) => {
    const topic = index % 2;
    const text = [...pick(Object.values(WORDS)[topic].split(' '), 5), ...pick(FILLER, 6)].join(' ');
    return { id: `n${seed}-${index}`, text, labels: [names[random() < 1 / 12 ? 1 - topic : topic]] };
  });
}
