import type { Evidence, Span, Suggestion } from '../../shared/suggestion.ts';
import { normaliseLabelName, type Task } from '../../shared/task.ts';
import { getResourcePath } from '../paths.ts';
import { PhraseMatcher, readPhraseFile } from '../nlp/phrases.ts';
import { Gap, tokeniseText } from '../nlp/tokens.ts';
import type { Note } from './loop.ts';

/** The phrases under one header of resources/publications. */
interface PublicationCue {
  type: number;
  weight: number;
  titleOnly: boolean;
}

type TypeSpan = Span & Pick<PublicationCue, 'type'>;

/** In the order of the template's labels. */
const TYPES = ['original', 'review', 'guideline', 'non-experimental'];
const [ORIGINAL, , , NON_EXPERIMENTAL] = TYPES.keys();
/** Log-odds before any cue. Most papers are studies, but one without any cue for a study seldom is. */
const PRIOR_LOG_ODDS = [0, -1, -4, -0.5];
/** Numeric results indicate a study: P values, percentages, spreads and sample sizes. */
const NUMERIC_RESULT = /\b[Ppnr] ?[<=>≤] ?[\d.]|\d ?%|±|\+\/-/g;
const NUMERIC_RESULT_WEIGHT = 0.8;
/** Letters, comments and news have no abstract. Nor has any paper in a list of titles, which gives no types either. */
const NO_ABSTRACT = { characters: 250, weight: 1.5 };
/** Cues overlap, so their plain sum would be overconfident. */
const SLOPE = 0.75;
/** For a label that the project added, and for one of its own phrases. */
const PROJECT_LABEL = { start: -4, weight: 12 };
/** Weaker cues count, but are not shown as evidence. */
const MIN_EVIDENCE_WEIGHT = 1.5;
const TYPE_FIELD =
  /^(publication|document|article|item|reference|pub)[ _-]?types?$|^type of (work|article)$|^(pt|dt)$/i;

function readCues(file: string): PhraseMatcher<PublicationCue> {
  const matcher = new PhraseMatcher<PublicationCue>();
  for (const { header, phrases } of readPhraseFile(getResourcePath('publications', file))) {
    const [name, weight, scope] = header.split(' ');
    const cue = { type: TYPES.indexOf(name), weight: Number(weight), titleOnly: scope === 'title' };
    if (cue.type < 0 || !cue.weight)
      throw new Error(
        `${file} has the header [${header}], but a header needs one of the types ${TYPES.join(', ')} and a non-zero weight.`,
      );
    for (const phrase of phrases) matcher.add(phrase, cue);
  }
  return matcher;
}

/** The sum 1 + 1/2 + 1/4 + …, with `count` terms. */
const discountCount = (count: number): number => 2 - 2 ** (1 - count);

function readWording(cues: PhraseMatcher<PublicationCue>, text: string): { odds: number[]; marks: TypeSpan[] } {
  const tokens = tokeniseText(text);
  const bodyIndex = tokens.gaps.findIndex((gap, index) => index > 0 && gap >= Gap.sentence);
  const matches = new Map<PublicationCue, Set<string>>();
  const spans: TypeSpan[] = [];
  for (const { first, last, meanings } of cues.matchAll(tokens, Gap.colon)) {
    const applicable = meanings.filter(({ titleOnly }) => !titleOnly || bodyIndex < 0 || first < bodyIndex);
    for (const cue of applicable) {
      matches.set(cue, (matches.get(cue) ?? new Set<string>()).add(tokens.words.slice(first, last + 1).join(' ')));
    }
    const shown = applicable.find(({ weight }) => weight >= MIN_EVIDENCE_WEIGHT);
    if (shown) spans.push({ type: shown.type, start: tokens.starts[first], end: tokens.ends[last] });
  }
  const odds = [...PRIOR_LOG_ODDS];
  for (const [{ type, weight }, phrases] of matches) odds[type] += weight * discountCount(phrases.size);
  odds[ORIGINAL] += NUMERIC_RESULT_WEIGHT * discountCount(text.match(NUMERIC_RESULT)?.length ?? 0);
  return { odds, marks: spans };
}

function listRecordTypes(metadata: Note['metadata'] = {}): string[] {
  return Object.entries(metadata).flatMap(([field, value]) =>
    TYPE_FIELD.test(field) ? String(value).split(/[;|\n]|",/) : [],
  );
}

/** A record lists all its types, and a guideline is often a review too. */
function findStrongestType(
  cues: PhraseMatcher<PublicationCue>,
  names: string[],
): (PublicationCue & { name: string }) | undefined {
  const listed = names.flatMap((name) => {
    const tokens = tokeniseText(name);
    const matches = cues.matchAt(tokens, 0, Gap.comma);
    if (matches?.last !== tokens.words.length - 1) return [];
    return { ...matches.meanings[0], name: name.slice(tokens.starts[0], tokens.ends.at(-1)) };
  });
  return listed.sort((a, b) => b.weight - a.weight)[0];
}

let cachedMatchers: Record<'wording' | 'types', PhraseMatcher<PublicationCue>> | undefined;

/**
 * Suggests a type of publication from how a paper is worded, and from the types that its database gave it.
 * `projectEvidence` holds the matches of the project's own phrases and codes.
 */
export function suggestPublicationType(
  { labels }: Task,
  { text, metadata }: Note,
  projectEvidence: Evidence[],
): Suggestion {
  cachedMatchers ??= { wording: readCues('wording.txt'), types: readCues('types.txt') };
  // A renamed label keeps its index.
  const ids = TYPES.map(
    (type, index) => (labels.find(({ name }) => normaliseLabelName(name) === type) ?? labels[index])?.id,
  );
  const wording = readWording(cachedMatchers.wording, text);
  const types = listRecordTypes(metadata);
  if (types.length && text.length < NO_ABSTRACT.characters) wording.odds[NON_EXPERIMENTAL] += NO_ABSTRACT.weight;
  const listed = findStrongestType(cachedMatchers.types, types);
  if (listed) wording.odds[listed.type] += listed.weight;
  const odds = labels.map(({ id }) => {
    const mentionCount = projectEvidence.filter(({ label, status }) => label === id && status === 'present').length;
    return (wording.odds[ids.indexOf(id)] ?? PROJECT_LABEL.start) + PROJECT_LABEL.weight * discountCount(mentionCount);
  });

  const bestIndex = odds.indexOf(Math.max(...odds));
  const weights = odds.map((value) => Math.exp(SLOPE * (value - odds[bestIndex])));
  const total = weights.reduce((sum, weight) => sum + weight, 0);
  const spans = wording.marks.map(({ type, ...span }): Evidence => ({ label: ids[type], ...span, status: 'present' }));
  return {
    source: listed ? `Rules on wording and the publication type “${listed.name}”` : 'Rules on wording',
    labels: [labels[bestIndex].id],
    scores: Object.fromEntries(labels.map(({ id }, index) => [id, weights[index] / total])),
    evidence: [...projectEvidence.filter(({ label }) => label !== null), ...spans].sort((a, b) => a.start - b.start),
  };
}
