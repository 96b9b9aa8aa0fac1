import type { Answer } from './answer.ts';
import type { Evidence } from './suggestion.ts';

/** The items of the Padua Prediction Score (Barbar et al., 2010), by label id. */
export const paduaItems = {
  activeCancer: { points: 3, title: 'Active cancer' },
  priorVte: { points: 3, title: 'Previous VTE' },
  reducedMobility: { points: 3, title: 'Reduced mobility' },
  thrombophilia: { points: 3, title: 'Thrombophilia' },
  recentTraumaOrSurgery: { points: 2, title: 'Recent trauma or surgery' },
  age70: { points: 1, title: 'Age 70 or over' },
  heartOrRespiratoryFailure: { points: 1, title: 'Heart or respiratory failure' },
  acuteMiOrStroke: { points: 1, title: 'Acute MI or stroke' },
  infectionOrRheumatologic: { points: 1, title: 'Infection or rheumatologic' },
  obesity: { points: 1, title: 'Obesity' },
  hormonalTreatment: { points: 1, title: 'Hormonal treatment' },
};

export type PaduaItem = keyof typeof paduaItems;
type Risk = 'high' | 'low';

export const paduaItemIds = Object.keys(paduaItems) as PaduaItem[];
export const HIGH_RISK = 4;
export const FIXED_ITEMS = 'The labels of a Padua project are the eleven items of the scale, which cannot be changed.';
export const PDCM_TITLE = 'Disease-category model';
export const ONE_MODEL =
  'A Padua project has one model, which sorts diagnoses into categories, and training fine-tunes it.';
export const NOT_A_DEVICE = 'This supports review and research. It is not a medical device.';

/** `labels` are the items that are present, and `absent` those known not to be. The rest are not documented. */
interface Checklist {
  labels: string[];
  absent?: string[];
}

export interface PaduaScore {
  score: number;
  risk: Risk;
  absent: PaduaItem[];
  notDocumented: PaduaItem[];
  /** Whether the risk is low, but would be high if the items that are not documented were present. */
  couldChange: boolean;
}

/** No other task's labels have these ids. */
export function getItemTitle(id: string): string | undefined {
  return Object.hasOwn(paduaItems, id) ? paduaItems[id as PaduaItem].title : undefined;
}

export function sumPoints(labels: readonly string[]): number {
  return paduaItemIds.reduce((total, id) => total + (labels.includes(id) ? paduaItems[id].points : 0), 0);
}

export function computePaduaScore({ labels, absent = [] }: Checklist): PaduaScore {
  const score = sumPoints(labels);
  const others = paduaItemIds.filter((id) => !labels.includes(id));
  const notDocumented = others.filter((id) => !absent.includes(id));
  return {
    score,
    risk: score >= HIGH_RISK ? 'high' : 'low',
    absent: others.filter((id) => absent.includes(id)),
    notDocumented,
    couldChange: score < HIGH_RISK && score + sumPoints(notDocumented) >= HIGH_RISK,
  };
}

/**
 * Adds the `suggested` evidence that counts towards each item that `answer` confirms, as the screen showed it.
 * Spans that the answer already covers for that item are not repeated.
 */
export function addSuggestedEvidence(answer: Answer, suggested: readonly Evidence[]): Answer {
  const evidence = [...answer.evidence];
  for (const { label, start, end, status } of suggested) {
    if (label === null || status !== 'present' || !answer.labels.includes(label) || start >= end) continue;
    const isCovered = evidence.some((span) => span.label === label && span.start <= start && end <= span.end);
    if (!isCovered) evidence.push({ label, start, end, suggested: true });
  }
  return { ...answer, evidence };
}

export function describePaduaScore({ score, risk, couldChange }: PaduaScore): string {
  return `Padua ${score}, ${risk} risk${couldChange ? ' (could be high)' : ''}`;
}

/** Returns the probability of a high-risk total, treating `scores` as independent probabilities of the items. */
export function computeHighRiskProbability(scores: Record<string, number>): number {
  let low = Array.from({ length: HIGH_RISK }, (_, total) => Number(total === 0));
  for (const id of paduaItemIds) {
    const present = scores[id] ?? 0;
    low = low.map(
      (probability, total, all) => probability * (1 - present) + (all[total - paduaItems[id].points] ?? 0) * present,
    );
  }
  return 1 - low.reduce((sum, probability) => sum + probability);
}
