import { z } from 'zod';
import { preparationSchema } from '../../../shared/preparation.ts';
import { getLearner } from '../learners/registry.ts';
import type { EnsembleMember, ClassicModel } from './model.ts';
import { modelConfigSchema } from './model-config.ts';

const vectoriserSchema = z
  .object({
    preparation: preparationSchema,
    ngrams: z.literal([1, 2]),
    affixes: z.boolean(),
    lead: z.number().min(0),
    sublinear: z.boolean(),
    terms: z.array(z.string()),
    idf: z.array(z.number().positive()),
  })
  .refine(({ terms, idf }) => terms.length === idf.length);

const modelSchema = z
  .object({
    multi: z.boolean(),
    threshold: z.number().min(0).max(1),
    slopes: z.array(z.number()),
    biases: z.array(z.number()),
    caution: z.number().min(0),
    classes: z.array(z.string()).min(1),
    members: z.array(z.object({ recipe: modelConfigSchema, vectoriser: vectoriserSchema, state: z.unknown() })).min(1),
  })
  .refine(
    ({ slopes, members, biases, classes }) => slopes.length === members.length && biases.length === classes.length,
  );

function convertStates(model: ClassicModel, convert: (schema: z.ZodType, state: unknown) => unknown): ClassicModel {
  const members = model.members.map(({ recipe: config, vectoriser, state }): EnsembleMember => {
    const shape = { columns: vectoriser.terms.length, classes: model.classes.length };
    const learner = getLearner(config.learner);
    const parameters = learner.parameters.parse(config.parameters);
    return {
      recipe: { ...config, parameters },
      vectoriser,
      state: convert(learner.getStateSchema(shape, parameters), state),
    };
  });
  return { ...model, members };
}

/** Converts `model` to a JSON-serialisable value. */
export function encodeModel(model: ClassicModel): ClassicModel {
  return convertStates(modelSchema.parse(model), (schema, state) => schema.encode(state));
}

/** Parses a serialised model. Throws if a field is invalid or the dimensions are inconsistent. */
export function decodeModel(stored: unknown): ClassicModel {
  return convertStates(modelSchema.parse(stored), (schema, state) => schema.parse(state));
}
