import { Gap, type Tokens } from '../../../nlp/tokens.ts';
import { WordRole } from './concepts.ts';

const LETTER = /^[A-EK]\d{0,2}$/;

/**
 * Qualifies each letter of "hepatitis A, B and C" with the word before the list. The list's tokens get the site role,
 * so they share a diagnosis as in "lung and liver metastases". Returns a map from each token of a list to its last
 * token.
 */
export function readLetterLists<Word extends { role: number }>(
  { tokens, words, roles }: { tokens: Tokens; words: Word[]; roles: number[] },
  lookUpWord: (word: string) => Word,
): Map<number, number> {
  const { text, starts, ends, gaps } = tokens;
  const isLetter = (index: number): boolean =>
    index < words.length &&
    LETTER.test(text.slice(starts[index], ends[index])) &&
    !(roles[index + 1] & WordRole.initialled);

  function findNextLetter(index: number): number | undefined {
    const hasConjunction = (roles[index + 1] & WordRole.and) !== 0;
    const next = index + (hasConjunction ? 2 : 1);
    const isSeparated = hasConjunction || gaps[next] > Gap.space;
    // In "vitamin D, A long course", A is an article: the list does not continue after it.
    const isArticle =
      tokens.words[next] === 'a' &&
      !hasConjunction &&
      gaps[next + 1] === Gap.space &&
      !(roles[next + 1] & WordRole.and);
    return isSeparated && !isArticle && Math.max(gaps[index + 1], gaps[next]) <= Gap.comma && isLetter(next)
      ? next
      : undefined;
  }

  const listEnds = new Map<number, number>();
  for (let head = 0; head < words.length; head++) {
    if (!(roles[head] & WordRole.labelled) || gaps[head + 1] > Gap.space || !isLetter(head + 1)) continue;
    const list = [head, head + 1];
    for (let index = findNextLetter(head + 1); index !== undefined; index = findNextLetter(index)) {
      words[index] = lookUpWord(`${tokens.words[head]} ${tokens.words[index]}`);
      list.push(index);
    }
    if (list.length === 2) continue;
    for (const index of list) {
      roles[index] = words[index].role | WordRole.site;
      listEnds.set(index, list.at(-1)!);
    }
  }
  return listEnds;
}
