import { formatEstimate, formatFigure } from '../../../../../shared/evaluation.ts';
import { describeStudy, formatParameters } from '../../../../../shared/models.ts';
import {
  describeEpochs,
  describeSearch,
  type Effect,
  EFFECTS_METHOD,
  getIntervalExtent,
  toTrainingRequest,
  findVaryingParameters,
  type Studies,
} from '../../../../../shared/tuning.ts';
import { formatTable } from '../../text.ts';

/** Applies to a network's trials. --json prints all of them. */
const MAX_DISPLAYED_TRIALS = 20;
const CHART_WIDTH = 32;

/** A dot and an interval for each value of each setting, all on one scale. */
function renderEffectsChart(effects: Effect[]): string {
  const [min, max] = getIntervalExtent(effects);
  const toColumn = (score: number): number => Math.round((CHART_WIDTH * (score - min)) / (max - min || 1));
  const rows = effects.flatMap(({ setting, values }) =>
    values.map(({ value, estimate }, index) => {
      const [low, middle, high] = [estimate.low, estimate.value, estimate.high].map(toColumn);
      const bar = `|${'·'.repeat(low)}${'─'.repeat(middle - low)}●${'─'.repeat(high - middle)}${'·'.repeat(CHART_WIDTH - high)}|`;
      return [index ? '' : setting, String(value), formatEstimate(estimate), bar];
    }),
  );
  return formatTable([['Setting', 'Value', 'Macro F1', `${formatFigure(min)} to ${formatFigure(max)}`], ...rows]);
}

/** The effects are charted when one learner was tuned. */
export function describeTuning({ learners }: Studies['tune']): string {
  const [{ search, effects }] = learners;
  const rows = learners.flatMap((tuning) =>
    tuning.candidates
      .slice(0, search && MAX_DISPLAYED_TRIALS)
      .map((candidate, rank) => [
        rank ? '' : tuning.learner,
        formatParameters(findVaryingParameters(tuning, candidate.parameters)),
        formatFigure(candidate.macroF1),
        search ? describeEpochs(candidate) : candidate.folds.map(formatFigure).join(' '),
      ]),
  );
  const ranking = formatTable([['Learner', 'Parameters', 'Macro F1', search ? 'Epochs' : 'Folds'], ...rows]);
  return learners.length === 1 && effects.length
    ? `${ranking}\n\n${renderEffectsChart(effects)}\n${EFFECTS_METHOD}`
    : ranking;
}

export function describeTuningAdvice(study: Studies['tune']): string {
  const summary = `${describeSearch(study)} ${describeStudy(study)}`.trim();
  const [best] = study.learners
    .flatMap(({ learner, candidates }) => candidates.map((candidate) => ({ learner, ...candidate })))
    .sort((a, b) => b.macroF1 - a.macroF1);
  if (!best) return summary;
  const { model, encoder, parameters = {} } = toTrainingRequest(best.learner, best.parameters);
  const set = formatParameters(parameters);
  const flags = [`--model ${model}`, encoder && `--encoder ${encoder}`, set && `--set ${set}`];
  return `${summary} To train the best: assay train PROJECT ${flags.filter(Boolean).join(' ')}`;
}
