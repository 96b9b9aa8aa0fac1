import type { Evidence } from '../../../shared/suggestion.ts';

/** Returns `ruleEvidence` and the spans of `modelEvidence` that overlap no labelled span of it, sorted by offset. */
export function mergeEvidence(ruleEvidence: Evidence[], modelEvidence: Evidence[]): Evidence[] {
  const disjoint = modelEvidence.filter(
    ({ start, end }) => !ruleEvidence.some((match) => match.label !== null && match.start < end && start < match.end),
  );
  return [...ruleEvidence, ...disjoint].sort((a, b) => a.start - b.start);
}
