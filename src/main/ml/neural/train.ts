import { createSeededRandom } from '../../../shared/random.ts';
import { type TrainingCheckpoint, createInitialCheckpoint, fitNetwork, type FitOptions } from './fit.ts';
import {
  type NetworkDesign,
  createDesign,
  type InitialisationData,
  type Network,
  type Schedule,
  type NetworkInitialisation,
  type FineTuningWorkload,
  type TokenisedExample,
} from './network.ts';

const MAX_EXTENDED_EPOCHS = 40;
const SAMPLED_TEXTS = 200;

export interface TextExample {
  text: string;
  classes: number[];
  /** Below 1 for a weak label. */
  weight?: number;
}

export interface Examples extends Pick<InitialisationData, 'encoder'> {
  multi: boolean;
  labels: number;
  training: TextExample[];
  validation: TextExample[];
  /** Other texts of the project, whose labels are unknown or withheld. */
  otherTexts?: string[];
}

/** Returns the schedule of a full run on `documentCount` documents. */
export function createSchedule({ network, settings }: NetworkDesign, documentCount: number): Schedule {
  const schedule = network.getSchedule(settings);
  const { epochs, leastSteps = 0, batchSize } = schedule;
  const requiredEpochs = Math.ceil(leastSteps / Math.ceil(documentCount / batchSize));
  return { ...schedule, epochs: Math.max(epochs, Math.min(requiredEpochs, MAX_EXTENDED_EPOCHS)) };
}

/** Returns a function that tokenises an example for the network. */
export function createExampleTokenizer({
  network,
  settings,
  vocabulary,
  shape,
}: NetworkDesign): (example: TextExample) => TokenisedExample {
  const tokenise = network.createTokenizer(vocabulary, settings, shape.encoder);
  return ({ text, classes, weight = 1 }) => ({ ids: tokenise(text).ids, classes, weight });
}

export function sampleWorkload<One>(
  encoder: FineTuningWorkload['encoder'],
  { training, validation }: Record<'training' | 'validation', One[]>,
  getText: (item: One) => string,
): FineTuningWorkload {
  const stride = Math.ceil(training.length / SAMPLED_TEXTS);
  const texts = training.filter((_, index) => index % stride === 0).map(getText);
  return { encoder, texts, training: training.length, validation: validation.length };
}

/** Builds the vocabulary and the initial checkpoint. It reads no validation document. */
export function initialiseTraining<Settings>(
  network: Network<Settings>,
  settings: Settings,
  { multi, labels, training, otherTexts = [], encoder: pretrained }: Examples,
  seed: number,
): { design: NetworkDesign; checkpoint: TrainingCheckpoint; telling: NetworkInitialisation['telling'] } {
  const random = createSeededRandom(seed);
  const [texts, answers] = [training.map(({ text }) => text), training.map(({ classes }) => classes)];
  const dataset = { texts, answers, labels, otherTexts, encoder: pretrained };
  const { vocabulary, weights, telling, encoder } = network.initialise(dataset, settings, random);
  const design = createDesign(network, { settings, vocabulary, multi, labels, encoder });
  return { design, checkpoint: createInitialCheckpoint(design, weights, random), telling };
}

/** A whole run from raw text, with no project. */
export async function trainNetwork<Settings>(
  network: Network<Settings>,
  settings: Settings,
  examples: Examples,
  options: FitOptions,
): Promise<Required<TrainingCheckpoint> & { design: NetworkDesign }> {
  const plan = await network.planFineTuning?.(
    settings,
    sampleWorkload(examples.encoder!, examples, ({ text }) => text),
    options,
  );
  const { design, checkpoint } = initialiseTraining(network, plan?.settings ?? settings, examples, options.seed);
  const tokenise = createExampleTokenizer(design);
  const [training, validation] = [examples.training.map(tokenise), examples.validation.map(tokenise)];
  const trainingPlan = { schedule: createSchedule(design, training.length), getExamples: () => training, validation };
  return { design, ...(await fitNetwork(design, trainingPlan, checkpoint, options)) };
}
