import type { FeatureSpaceConfig } from '../features/space.ts';

/** The fast learner's hyperparameters. Target margins are -1 (negative) and 1 (positive). */
export interface FastLearnerConfig {
  space: FeatureSpaceConfig;
  /** The cost of an error on a label of average frequency. Rarer labels cost more, in proportion. */
  cost: number;
  /** For screening: the total cost of each other class, relative to that of the first. */
  otherClassWeight?: number;
  /** The prior's weights for similarity to a label's name, for the rules, and for similarity to the pool's centroid. */
  nameWeight: number;
  ruleWeight: number;
  centroidWeight: number;
  /** Set if the rules' scores are probabilities: their weight against the learner's, as a number of decisions. */
  rulePseudoCount?: number;
  selfTraining: boolean;
  /** The mean of the prior on the calibration slope, and the standard deviations of the calibration prior. */
  slope: number;
  calibrationDeviations: { slope: number; shift: number };
}

export const singleLabelConfig: FastLearnerConfig = {
  space: { ngrams: 2, idfPower: 1.2, topics: 0.7, vectorTopics: 0.55 },
  cost: 3,
  nameWeight: 2,
  ruleWeight: 1.2,
  centroidWeight: 0,
  selfTraining: true,
  slope: 2.2,
  calibrationDeviations: { slope: 0.6, shift: 0.3 },
};

export const multiLabelConfig: FastLearnerConfig = {
  ...singleLabelConfig,
  slope: 4,
  calibrationDeviations: { slope: 1, shift: 0.4 },
};

/** The few relevant papers of a search resemble each other and its centroid. Irrelevant papers are heterogeneous. */
export const screeningConfig: FastLearnerConfig = {
  space: { ngrams: 1, idfPower: 1, topics: 0.2, vectorTopics: 0.3 },
  cost: 3,
  otherClassWeight: 0.04,
  nameWeight: 0,
  ruleWeight: 0.3,
  centroidWeight: 0.03,
  selfTraining: false,
  slope: 4,
  calibrationDeviations: { slope: 3, shift: 3 },
};

/** Style predicts publication type. Label names and self-training would follow the topic, which does not. */
export const publicationTypeConfig: FastLearnerConfig = {
  ...singleLabelConfig,
  nameWeight: 0,
  selfTraining: false,
  rulePseudoCount: 100,
};
