// Fine-tunes the disease-category model on a Padua project's decisions. It runs in the inference process.
import { UserError } from '../../../shared/errors.ts';
import { formatPlural } from '../../../shared/format.ts';
import type { ModelCard, TrainingRequest } from '../../../shared/models.ts';
import { paduaItemIds, PDCM_TITLE } from '../../../shared/padua.ts';
import { createEtaEstimator } from '../../../shared/progress.ts';
import { type PdcmTrainingPlan, fitPdcm } from '../../clinical/padua/pdcm/fit.ts';
import { loadBundledPdcm, type Pdcm } from '../../clinical/padua/pdcm/model.ts';
import { countVotes, planFineTuning, type Vote, collectVotes } from '../../clinical/padua/tuning.ts';
import { readSubject } from '../../storage/documents.ts';
import { readOutcome } from '../../storage/gold.ts';
import type { NewModel } from '../../storage/models.ts';
import { readTask } from '../../storage/task.ts';
import { readTrainingGold } from '../../storage/training.ts';
import { createModelName, packModel } from '../../tasks/model-file.ts';
import { loadPaduaResources } from '../../tasks/padua-rules.ts';
import { type JobContext, yieldAndCheckAbort } from '../../workers/job-context.ts';

const WORDS_PER_CALL = 256;

async function embedWords(
  { vocabulary }: Pdcm,
  encoder: string,
  context: JobContext,
): Promise<PdcmTrainingPlan['vectors']> {
  const words = [...vocabulary.diagnosis, ...vocabulary.symptoms];
  const vectors: Float32Array[] = [];
  while (vectors.length < words.length) {
    context.progress({ step: 'Embedding the vocabulary', done: vectors.length, total: words.length });
    vectors.push(...(await context.embed(encoder, words.slice(vectors.length, vectors.length + WORDS_PER_CALL))));
    context.signal.throwIfAborted();
  }
  return { symptoms: vectors.splice(vocabulary.diagnosis.length), diagnosis: vectors };
}

export async function tunePadua(request: TrainingRequest, context: JobContext): Promise<NewModel> {
  const { project } = context;
  const task = readTask(project);
  const { encoder, seed = task.settings.seed } = request;
  const gold = project.readSnapshot(() =>
    readTrainingGold(project).flatMap((example) =>
      example.heldOut ? [] : { ...example, answer: readOutcome(project, example.row)!.answer! },
    ),
  );
  if (!gold.length && encoder === undefined) {
    throw new UserError('There is nothing to fine-tune on yet. Decide some notes outside the blind sample first.');
  }
  const resources = loadPaduaResources(task);
  const votes: Vote[] = [];
  for (const [done, { row, answer }] of gold.entries()) {
    context.progress({ step: 'Reading the decisions', done, total: gold.length });
    votes.push(...collectVotes(readSubject(project, row), answer, resources));
    await yieldAndCheckAbort(context);
  }

  const voteCounts = countVotes(votes);
  const [initialModel, trainingPlan] = planFineTuning(loadBundledPdcm().model, voteCounts, {
    seed,
    afresh: encoder !== undefined,
  });
  const vectors = encoder === undefined ? undefined : await embedWords(initialModel, encoder, context);
  const estimateSecondsLeft = createEtaEstimator();
  estimateSecondsLeft(0);
  const { model: pdcm, ...run } = await fitPdcm(initialModel, {
    ...{ ...trainingPlan, vectors },
    onStep(done) {
      context.progress({
        step: 'Training',
        done: Math.round(100 * done),
        total: 100,
        unit: 'percent',
        secondsLeft: estimateSecondsLeft(done),
      });
      return yieldAndCheckAbort(context);
    },
  });

  const origin =
    encoder === undefined ? 'Fine-tuned from the model that ships' : `Trained on the embeddings of ${encoder}`;
  const card: ModelCard = {
    trainedAt: new Date().toISOString(),
    request: { ...request, seed },
    members: [
      { title: PDCM_TITLE, parameters: { epochs: trainingPlan.epochs }, terms: pdcm.vocabulary.diagnosis.length },
    ],
    ...{ preparation: null, threshold: 0.5, documents: gold.length, validation: null, frozen: null },
    network: {
      ...run,
      story: `${origin}, with ${formatPlural(voteCounts.corrected.size, 'phrase')} corrected`,
      device: 'CPU',
      preLabels: 0,
      terms: [],
    },
    labels: paduaItemIds.map((id) => ({
      id,
      documents: gold.filter(({ labels }) => labels.includes(id)).length,
      topTerms: [...voteCounts.corrected].flatMap(([term, category]) => (category === id ? { term, weight: 1 } : [])),
    })),
  };
  const model = { pdcm, classes: paduaItemIds, multi: true as const };
  const texts = [...Float64Array.from(gold, ({ hash }) => hash).sort()];
  return { name: createModelName(model), card, texts, bytes: packModel({ model, card, texts, frozen: null }) };
}
