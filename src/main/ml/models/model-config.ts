import { z } from 'zod';
import { UserError } from '../../../shared/errors.ts';
import { type Hyperparameters, parametersSchema } from '../../../shared/models.ts';
import { type LearnerName, learnerNames, getLearner } from '../learners/registry.ts';

/** The feature parameters, which all learners share. */
const featuresSchema = z.object({
  ngrams: z.literal([1, 2]).default(1),
  /** The exponent of supervised term weighting. 0 is plain TF-IDF. */
  focus: z.number().min(0).max(1).default(0.5),
  affixes: z.boolean().default(false),
  lead: z.number().min(0).max(100).default(0),
});

export type FeatureConfig = z.infer<typeof featuresSchema>;

/** The configuration from which a learner can be refitted. Stored models hold it under the key `recipe`. */
export interface ModelConfig {
  learner: LearnerName;
  parameters: Hyperparameters;
  features: FeatureConfig;
}

export const modelConfigSchema: z.ZodType<ModelConfig> = z.object({
  learner: z.enum(learnerNames),
  parameters: parametersSchema,
  features: featuresSchema,
});

/** Validates `input` and applies defaults. The error also lists `otherNames`, which the caller handles itself. */
export function checkParameters(
  learner: string,
  schema: z.ZodType,
  input: object,
  otherNames: string[] = [],
): Hyperparameters {
  const { data, error } = schema.safeParse(input);
  if (!error) return data as Hyperparameters;
  const [issue] = error.issues;
  if (issue.code !== 'unrecognized_keys') {
    throw new UserError(`The parameter ${String(issue.path[0])} of ${learner} is not valid. ${issue.message}.`);
  }
  const validNames = [...Object.keys(schema.parse({}) as Hyperparameters), ...otherNames];
  throw new UserError(`${learner} has no parameter “${issue.keys[0]}”. It has ${validNames.join(', ')}.`);
}

export function createModelConfig(learner: LearnerName, input: Hyperparameters = {}): ModelConfig {
  const { ngrams, focus, affixes, lead, ...learnerParameters } = input;
  return {
    learner,
    parameters: checkParameters(
      learner,
      getLearner(learner).parameters,
      learnerParameters,
      Object.keys(featuresSchema.shape),
    ),
    features: checkParameters(learner, featuresSchema, { ngrams, focus, affixes, lead }) as FeatureConfig,
  };
}

/** Returns the parameters that have an effect, in the form that `createModelConfig` accepts. */
export function getEffectiveParameters(config: ModelConfig): Hyperparameters {
  const unusedNames = getLearner(config.learner).getUnusedParameters?.(config.parameters) ?? [];
  return Object.fromEntries(Object.entries(getParameters(config)).filter(([name]) => !unusedNames.includes(name)));
}

export function getParameters({ parameters, features }: ModelConfig): Hyperparameters {
  return { ...parameters, ...features };
}
