import type { PaduaItem } from '../../../shared/padua.ts';
import type { MentionStatus, Span } from '../../../shared/suggestion.ts';
import type { Assertion } from '../../nlp/status.ts';

/** The result of one mention for an item. The outcome `open`, as for an old stroke, leaves the item not documented. */
export interface ItemResult extends Assertion {
  outcome: 'yes' | 'no' | 'open';
}

export interface ItemFinding extends ItemResult, Span {
  item: PaduaItem;
  /** The model's probability that the mention belongs to `item`. */
  confidence?: number;
  /** Whether it comes from a numeric value, which takes precedence over descriptions. */
  measured?: boolean;
}

export const createPresentResult = (reason?: string): ItemResult => ({ outcome: 'yes', status: 'present', reason });
export const createAbsentResult = (reason: string): ItemResult => ({ outcome: 'no', status: 'negated', reason });
export const createUndeterminedResult = (status: MentionStatus, reason?: string): ItemResult => ({
  outcome: 'open',
  status,
  reason,
});

/**
 * Returns the result for a negated, uncertain, hypothetical or other-person mention. Returns undefined for a present or
 * historical one.
 */
export function assessAssertion({ status, reason }: Assertion): ItemResult | undefined {
  if (status === 'present' || status === 'historical') return undefined;
  // "No family history of cancer" does not negate cancer in the patient.
  return status === 'negated' && !/family/i.test(reason!)
    ? createAbsentResult(reason!)
    : createUndeterminedResult(status, reason);
}
