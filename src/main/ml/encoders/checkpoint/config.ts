import { z } from 'zod';
import { UserError } from '../../../../shared/errors.ts';
import { countElements } from '../../tensor/graph.ts';
import { getArchitecture, ARCHITECTURES, CONFIG_FILE, readSettings } from '../files.ts';

const count = z.int().positive();

export const checkpointConfigSchema = z.object({
  architecture: z.enum(ARCHITECTURES),
  vocabulary: count,
  positions: count.min(8),
  tokenTypes: count,
  /** Where it is not `hidden`, ELECTRA projects the embeddings. ALBERT always does. */
  embedding: count,
  hidden: count,
  intermediate: count,
  /** ALBERT runs its one layer this many times. */
  layers: count.max(100),
  heads: count,
  /** `gelu` is exact, and `gelu-tanh` is its approximation. */
  activation: z.enum(['gelu', 'gelu-tanh', 'relu']),
  normEpsilon: z.number().positive(),
});

export type CheckpointConfig = z.infer<typeof checkpointConfigSchema>;

const ACTIVATIONS = { gelu: 'gelu', gelu_new: 'gelu-tanh', gelu_pytorch_tanh: 'gelu-tanh', relu: 'relu' } as const;

const configFileSchema = z.object({
  vocab_size: count,
  max_position_embeddings: count.min(8).default(512),
  type_vocab_size: count.default(2),
  embedding_size: count.default(128),
  hidden_size: count,
  intermediate_size: count,
  num_hidden_layers: count.max(100),
  num_attention_heads: count,
  hidden_act: z.enum(Object.keys(ACTIVATIONS) as (keyof typeof ACTIVATIONS)[]).optional(),
  layer_norm_eps: z.number().positive().default(1e-12),
  // Variants that the graph does not have.
  position_embedding_type: z.literal('absolute').nullish(),
  is_decoder: z.literal(false).optional(),
  num_hidden_groups: z.literal(1).optional(),
  inner_group_num: z.literal(1).optional(),
});

/** Keys that config.json omits take Hugging Face's defaults. */
export function readConfig(directory: string): CheckpointConfig {
  const settings = readSettings(directory, CONFIG_FILE);
  const architecture = getArchitecture(settings);
  if (!architecture) throw new UserError('it is not a BERT, ELECTRA or ALBERT checkpoint.');
  const createConfigError = (key: string): UserError =>
    new UserError(
      settings[key] === undefined
        ? `its ${CONFIG_FILE} does not give ${key}.`
        : `its ${CONFIG_FILE} sets ${key} to ${JSON.stringify(settings[key])}, which Assay does not support.`,
    );
  const { data, error } = configFileSchema.safeParse(settings);
  if (error) throw createConfigError(String(error.issues[0].path[0]));
  if (data.hidden_size % data.num_attention_heads) throw createConfigError('num_attention_heads');

  return {
    architecture,
    vocabulary: data.vocab_size,
    positions: data.max_position_embeddings,
    tokenTypes: data.type_vocab_size,
    embedding: architecture === 'bert' ? data.hidden_size : data.embedding_size,
    hidden: data.hidden_size,
    intermediate: data.intermediate_size,
    layers: data.num_hidden_layers,
    heads: data.num_attention_heads,
    activation: ACTIVATIONS[data.hidden_act ?? (architecture === 'albert' ? 'gelu_new' : 'gelu')],
    normEpsilon: data.layer_norm_eps,
  };
}

/** Every weight of such an encoder. Only the pooler's may be missing from a checkpoint. */
export function getWeightShapes(config: CheckpointConfig): Record<string, number[]> {
  const { architecture, embedding, hidden, intermediate } = config;
  const shapes: Record<string, number[]> = {
    'embeddings.word_embeddings.weight': [config.vocabulary, embedding],
    'embeddings.position_embeddings.weight': [config.positions, embedding],
    'embeddings.token_type_embeddings.weight': [config.tokenTypes, embedding],
  };
  const addLayer = (name: string, ...shape: number[]): void => {
    shapes[`${name}.weight`] = shape;
    shapes[`${name}.bias`] = [shape[0]];
  };
  addLayer('embeddings.LayerNorm', embedding);

  if (architecture === 'albert') {
    const layer = 'encoder.albert_layer_groups.0.albert_layers.0';
    addLayer('encoder.embedding_hidden_mapping_in', hidden, embedding);
    for (const part of ['query', 'key', 'value', 'dense']) addLayer(`${layer}.attention.${part}`, hidden, hidden);
    addLayer(`${layer}.attention.LayerNorm`, hidden);
    addLayer(`${layer}.ffn`, intermediate, hidden);
    addLayer(`${layer}.ffn_output`, hidden, intermediate);
    addLayer(`${layer}.full_layer_layer_norm`, hidden);
    addLayer('pooler', hidden, hidden);
    return shapes;
  }

  if (embedding !== hidden) addLayer('embeddings_project', hidden, embedding);
  for (let index = 0; index < config.layers; index++) {
    const layer = `encoder.layer.${index}`;
    for (const part of ['self.query', 'self.key', 'self.value', 'output.dense']) {
      addLayer(`${layer}.attention.${part}`, hidden, hidden);
    }
    addLayer(`${layer}.attention.output.LayerNorm`, hidden);
    addLayer(`${layer}.intermediate.dense`, intermediate, hidden);
    addLayer(`${layer}.output.dense`, hidden, intermediate);
    addLayer(`${layer}.output.LayerNorm`, hidden);
  }
  if (architecture === 'bert') addLayer('pooler.dense', hidden, hidden);
  return shapes;
}

export function countWeights(config: CheckpointConfig): number {
  return Object.values(getWeightShapes(config)).reduce((total, shape) => total + countElements(shape), 0);
}
