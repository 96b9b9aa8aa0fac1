import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { Gap, tokeniseText } from '../../src/main/nlp/tokens.ts';

function splitSentences(text: string) {
  const { starts, gaps } = tokeniseText(text);
  const sentenceStarts = starts.filter((_, index) => gaps[index] >= Gap.sentence);
  return sentenceStarts.map((start, index) => text.slice(start, sentenceStarts[index + 1]).trim());
}

describe('words', () => {
  it.each([
    ['Ménière’s disease, COVID-19', ['meniere', 'disease', 'covid', '19']],
    ['Me\u0301nie\u0300re', ['meniere']],
    ['HbA1c 6.7% (A15.0)', ['hba1c', '6.7', 'a15.0']],
    ['Œdème, ﬁbrosis, pneu\u00admonia', ['oedeme', 'fibrosis', 'pneumonia']],
    ['Туберкулёз лёгких', ['туберкулез', 'легких']],
    ['肺结核 TB', ['肺', '结', '核', 'tb']],
    ['', []],
  ])('splits %j', (text, words) => {
    expect(tokeniseText(text).words).toEqual(words);
  });

  it('returns offsets in UTF-16 units', () => {
    expect(tokeniseText('😷 cough')).toMatchObject({ starts: [3], ends: [8] });
  });

  it('returns non-overlapping spans within the text', () => {
    fc.assert(
      fc.property(fc.string({ unit: 'binary' }), (text) => {
        const { starts, ends } = tokeniseText(text);
        return starts.every(
          (start, index) => start >= (ends[index - 1] ?? 0) && start < ends[index] && ends[index] <= text.length,
        );
      }),
    );
  });
});

describe('sentences', () => {
  it('does not split at initials, titles or decimals', () => {
    expect(splitSentences('Dr. Lee grew E. coli at 38.5 degrees. no rash.Home today')).toEqual([
      'Dr. Lee grew E. coli at 38.5 degrees.',
      'no rash.',
      'Home today',
    ]);
  });

  it.each(['\n', '\r\n', '\r'])('ends at a short line, but not at a wrapped one, with %j', (lineEnd) => {
    const wrapped = `The film that was taken this morning shows no sign at all of${lineEnd}pneumonia`;
    expect(splitSentences(`${wrapped}${lineEnd}no fever${lineEnd}asthma`)).toEqual([wrapped, 'no fever', 'asthma']);
  });
});
