import { z } from 'zod';
import type { Estimate } from './evaluation.ts';
import { formatCount, formatPercent, formatPlural } from './format.ts';
import { getLabelName, type Task } from './task.ts';

/** A target probability, recall or confidence. */
export const targetSchema = z.number().min(0.5, 'it must be at least 50%').max(1);
export const attainableSchema = targetSchema.lt(1, 'it must be below 100%, which no sample can show');

export const routingRuleSchema = z.discriminatedUnion('kind', [
  /** Accepts each suggestion that is at least this probable. */
  z.object({ kind: z.literal('probability'), probability: targetSchema.default(0.95) }),
  /**
   * Routes the documents least likely to have `label`, so that the fraction `sensitivity` of its positives reaches an
   * annotator.
   */
  z.object({ kind: z.literal('sensitivity'), label: z.string(), sensitivity: attainableSchema.default(0.99) }),
]);

export type RoutingRule = z.infer<typeof routingRuleSchema>;

/** What a rule would do. */
export interface RoutingEffect {
  /** The minimum accepted probability. For a sensitivity rule, the label's probability from which annotators decide. */
  threshold: number;
  routed: number;
  /** Undecided documents that could be routed. The blind sample is not among them. */
  waiting: number;
  /** How many of the routed documents would get a wrong answer. */
  errors: Estimate;
  /** For a sensitivity: how many of them would have the label after all. */
  missed: Estimate | null;
  /** The gold documents on which those two were measured: ones like those that the rule routes. */
  checkedOn: { blind: number; heldOut: number };
}

export interface RoutingPreview extends RoutingEffect {
  model: string;
  /** The active model, where it has too few held-out positives for the rule and the fast learner routes instead. */
  bypassedModel?: string;
  rule: RoutingRule;
  batch: number | null;
}

/** 0.995 as "99.5%", and 0.95 as "95%". */
export const formatTarget = (fraction: number): string => `${Number((100 * fraction).toPrecision(6))}%`;

export function describeRule(task: Pick<Task, 'labels'>, { rule, threshold }: RoutingPreview): string {
  if (rule.kind === 'probability') return `Suggestions with a probability of ${formatTarget(threshold)} or more`;
  const below = formatTarget(Number(threshold.toPrecision(3)));
  return `Probability of “${getLabelName(task, rule.label)}” below ${below}, for ${formatTarget(rule.sensitivity)} sensitivity`;
}

export function describeCount({ value, low, high }: Estimate): string {
  return `about ${formatCount(Math.ceil(value))} (${formatCount(Math.floor(low))} to ${formatCount(Math.ceil(high))})`;
}

/** A preview as titled lines, for the window and the command line alike. */
export function describePreview(task: Pick<Task, 'labels'>, preview: RoutingPreview): [string, string][] {
  const { model, bypassedModel, routed, waiting, errors, missed, checkedOn } = preview;
  const heldOut = checkedOn.heldOut ? ` and ${formatPlural(checkedOn.heldOut, 'out-of-fold prediction')}` : '';
  const lines: [string, string | null][] = [
    ['Model', model],
    [
      'Not used',
      bypassedModel ? `${bypassedModel}: too few documents with this label were held out from its training` : null,
    ],
    ['Routes', describeRule(task, preview)],
    [
      'Work saved',
      `${formatCount(routed)} of ${formatPlural(waiting, 'document')} (${formatPercent(routed / waiting)})`,
    ],
    ['Expected errors', describeCount(errors)],
    ['Of which misses', missed && describeCount(missed)],
    ['Measured on', `${formatPlural(checkedOn.blind, 'blind note')}${heldOut} like those routed`],
  ];
  return lines.filter((line): line is [string, string] => line[1] !== null);
}
