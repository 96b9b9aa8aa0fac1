import { readCueGroups } from '../../nlp/cues.ts';

/** The cues marked with `*` in resources/cues. Stored models depend on them, so they are part of the model format. */
export interface NegationCues {
  /** Words that negate the following terms. */
  words: Set<string>;
  /** Bigrams that negate the following terms: the second word, by the first. */
  bigrams: Map<string, string>;
  /** Matches the phrases that negate the preceding words. */
  trailingPattern: RegExp;
  /** Words that end a negation's scope. */
  terminators: Set<string>;
}

function readNegationCues(): NegationCues {
  const words = new Set<string>();
  const bigrams = new Map<string, string>();
  const terminators = new Set<string>();
  const trailingPatterns: string[] = [];
  for (const { header, phrases } of readCueGroups()) {
    const [name, side] = header.split(' ');
    const role = side ?? name;
    for (const phrase of phrases.filter((candidate) => candidate.endsWith('*'))) {
      const cueWords = phrase.replace(/\*+$/, '').trim().split(/\s+/);
      if (role === 'after') {
        trailingPatterns.push(cueWords.map(RegExp.escape).join('\\s+') + (phrase.endsWith('**') ? '' : '\\b'));
      } else if (role === 'before' && cueWords.length === 1) words.add(cueWords[0]);
      else if (role === 'before' && cueWords.length === 2) bigrams.set(cueWords[0], cueWords[1]);
      else if (role === 'stop' && cueWords.length === 1) terminators.add(cueWords[0]);
      else throw new Error(`Term features cannot use the cue “${phrase}” under [${header}]. Remove its asterisk.`);
    }
  }
  return { words, bigrams, trailingPattern: new RegExp(trailingPatterns.join('|'), 'gi'), terminators };
}

let cachedCues: NegationCues | undefined;

export function loadNegationCues(): NegationCues {
  return (cachedCues ??= readNegationCues());
}
