import { toPrediction } from '../../../shared/suggestion.ts';
import type { Rules } from '../loop.ts';
import type { Predictor } from './predictor.ts';

export function createRulesPredictor(rules: Pick<Rules, 'apply'>): Predictor {
  return {
    predict: async (subjects) => subjects.map(({ readNote }) => toPrediction(rules.apply(readNote()))),
    suggest: async (subjects) => subjects.map(({ readNote }) => rules.apply(readNote())),
  };
}
