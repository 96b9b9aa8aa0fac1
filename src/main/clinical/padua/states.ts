// Reduced mobility and hormonal treatment, which count while they are ongoing.
import { type ItemFinding, createAbsentResult, createUndeterminedResult, type ItemResult } from './finding.ts';
import type { PaduaText, WordRange } from './padua-text.ts';
import { assessOngoingState, assessNotPerformed } from './timing.ts';

const MIN_BED_REST_DAYS = 3;
const BLOOD_LEVEL = /^(\w+ )?(levels?\b|(was |of )?[\d.]+ ?(ng|pg|nmol|pmol))/;

function assessImmobility(note: PaduaText, words: WordRange): ItemResult {
  const result = assessOngoingState(note, words);
  const time = note.findDuration(words) ?? note.findTime(words);
  // "In bed since yesterday" and "stayed in bed yesterday" also imply a short duration.
  const hasOnset = /\b(since|stayed|spent)\b/.test(note.joinWords(note.getClause(words)));
  const isBrief =
    time && (time.kind === 'length' || hasOnset) && time.daysAgo.some(([, max]) => max >= 0 && max < MIN_BED_REST_DAYS);
  if (result.outcome !== 'yes') return result;
  const clause = note.getClause(words);
  if (/\b(if|unless)\b/.test(note.joinWords(clause)))
    return createUndeterminedResult('hypothetical', 'only on a condition');
  const declined = note.findCue('declined', clause);
  if (declined) return createUndeterminedResult('hypothetical', `not advised: ${declined}`);
  return isBrief ? createUndeterminedResult('present', `under three days: ${note.quoteSpan(time)}`) : result;
}

export function assessMobility(note: PaduaText): ItemFinding[] {
  const findings = note.find('mobility').flatMap((words): ItemFinding[] => {
    const location = { item: 'reducedMobility' as const, ...note.getSpan(words) };
    const [kind] = words.meanings;
    const hasDuration = /\bsince\b/.test(note.joinWords(note.getClause(words))) || note.findDuration(words);
    if (kind === 'resting' && !hasDuration) return [];
    if (kind !== 'mobile') return [{ ...location, ...assessImmobility(note, words) }];
    const isNotCurrent =
      /\b(normally|usually|baseline|previously|before|prior|until|once|when|goal|encourage\w*)\b/.test(
        note.joinWords(note.getClause(words)),
      );
    return note.getStatus(words).status === 'present' && !isNotCurrent
      ? [{ ...location, ...createAbsentResult('up and walking') }]
      : [];
  });
  // A later recovery supersedes earlier immobility: "Was in bed for a week, and is now walking."
  const recovered = findings.findLast(
    (finding) =>
      finding.reason === 'up and walking' &&
      /\b(now|again|today)\b/.test(note.joinWords(note.getClause(note.getWordRange(finding)))),
  );
  return findings.map((finding) =>
    recovered && finding.outcome === 'yes' && finding.start < recovered.start
      ? { ...finding, ...createUndeterminedResult('historical', `later ${note.quoteSpan(recovered)}`) }
      : finding,
  );
}

export function assessHormoneTreatment(note: PaduaText): ItemFinding[] {
  const drugs = note
    .find('hormones')
    .filter(({ last }) => !BLOOD_LEVEL.test(note.joinWords({ first: last + 1, last: last + 4 })));
  const findings = drugs.map((words) => {
    const result = assessOngoingState(note, words);
    return { words, result: (result.outcome === 'yes' && assessNotPerformed(note, words)) || result };
  });
  // A later discontinuation supersedes earlier use: "Took HRT for flushes. HRT was stopped in May."
  const stopped = new Map(
    findings.filter(({ result }) => result.outcome === 'no').map((finding) => [note.joinWords(finding.words), finding]),
  );
  return findings.map(({ words, result }) => {
    const denial = stopped.get(note.joinWords(words));
    const isSuperseded = result.outcome === 'yes' && denial && denial.words.first > words.first;
    return {
      item: 'hormonalTreatment',
      ...note.getSpan(words),
      ...(isSuperseded ? createUndeterminedResult('historical', `later ${denial.result.reason}`) : result),
    };
  });
}
