import type { ModelCard, Study, TrainingRequest } from '../../../shared/models.ts';
import { createEtaEstimator } from '../../../shared/progress.ts';
import type { TuningRequest, Studies } from '../../../shared/tuning.ts';
import { countClassSizes } from '../../ml/learners/learner.ts';
import { findLearner, type LearnerName, learnerNames } from '../../ml/learners/registry.ts';
import { trainAuto } from '../../ml/models/auto.ts';
import { compareLearnersOnCorpus } from '../../ml/models/compare.ts';
import { type Corpus, type GoldDocument, buildTargets } from '../../ml/models/corpus.ts';
import { describeMembers } from '../../ml/models/model.ts';
import { type TrainingContext, trainClassicModel } from '../../ml/models/train.ts';
import { tuneLearner } from '../../ml/models/tune.ts';
import { networkNames } from '../../ml/neural/registry.ts';
import { hashText } from '../../storage/batches.ts';
import { readSubject } from '../../storage/documents.ts';
import type { ProjectReader } from '../../storage/file.ts';
import { readGold } from '../../storage/gold.ts';
import type { NewModel } from '../../storage/models.ts';
import { readSettings, readTask } from '../../storage/task.ts';
import { createModelName, packModel } from '../../tasks/model-file.ts';
import { type JobContext, yieldAndCheckAbort } from '../../workers/job-context.ts';
import { preparePool } from '../../workers/job-pool.ts';
import { resolveClassicConfig } from './requests.ts';
import { buildTaskCorpus } from '../../tasks/corpus.ts';
import { getQuestionType } from '../../tasks/question-types/index.ts';

interface StudyRequest {
  /** An empty array selects every learner. */
  learners: string[];
  seed?: number;
}

/** Reads the gold outside the blind sample from one snapshot. */
function readCorpus(project: ProjectReader): { corpus: Corpus; documents: GoldDocument[] } {
  return project.readSnapshot(() => {
    const task = readTask(project);
    getQuestionType(task).checkStudy();
    const documents = readGold(project, 'trainable').map(({ row, group, answer }) => ({
      text: readSubject(project, row).text,
      labels: answer.labels,
      group,
    }));
    return { corpus: buildTaskCorpus(task, documents), documents };
  });
}

function createTrainingContext(context: JobContext, seed = readSettings(context.project).seed): TrainingContext {
  const estimateSecondsLeft = createEtaEstimator();
  estimateSecondsLeft(0);
  return {
    seed,
    progress(done) {
      context.progress({ done: Math.round(100 * done), total: 100, secondsLeft: estimateSecondsLeft(done) });
      return yieldAndCheckAbort(context);
    },
  };
}

export async function trainModel(request: TrainingRequest, context: JobContext): Promise<NewModel> {
  const modelConfig = resolveClassicConfig(request);
  const { corpus, documents } = readCorpus(context.project);
  const run = createTrainingContext(context, request.seed);
  const { model, topTerms, validation } = await (modelConfig
    ? trainClassicModel(corpus, modelConfig, run)
    : trainAuto(corpus, request.seconds, run));
  await yieldAndCheckAbort(context);

  const sizes = countClassSizes(buildTargets(corpus, corpus.rows));
  const card: ModelCard = {
    trainedAt: new Date().toISOString(),
    request: { ...request, seed: run.seed },
    members: describeMembers(model),
    preparation: model.members[0].vectoriser.preparation,
    threshold: model.multi ? model.threshold : null,
    documents: documents.length,
    validation,
    network: null,
    labels: model.classes.map((id, label) => ({ id, documents: sizes[label], topTerms: topTerms[label] })),
    frozen: null,
  };
  const texts = [...Float64Array.from(documents, ({ text }) => hashText(text)).sort()];
  return { name: createModelName(model), card, texts, bytes: packModel({ model, card, texts, frozen: null }) };
}

/** Trains the project's loop on all its gold. Returns the example count. */
export async function fitLoop(_: null, context: JobContext): Promise<number> {
  const pool = await preparePool(context);
  const examples = await pool.learnGold();
  while (pool.runStep()) await yieldAndCheckAbort(context);
  return examples;
}

async function runStudy<Result>(
  { learners, seed }: StudyRequest,
  context: JobContext,
  work: (corpus: Corpus, learners: LearnerName[], run: TrainingContext) => Promise<Result[]>,
  otherLearnerNames: string[] = [],
): Promise<Study<Result>> {
  const names = learners.length
    ? [...new Set(learners)].map((name) => findLearner(name, otherLearnerNames))
    : learnerNames;
  const { corpus } = readCorpus(context.project);
  const run = createTrainingContext(context, seed);
  const results = await work(corpus, names, run);
  return { at: new Date().toISOString(), documents: corpus.rows.length, seed: run.seed, learners: results };
}

export function tuneLearners(request: TuningRequest, context: JobContext): Promise<Studies['tune']> {
  return runStudy(
    request,
    context,
    (corpus, learners, run) => tuneLearner(corpus, learners, run, request),
    networkNames,
  );
}

export function compareLearners(request: StudyRequest, context: JobContext): Promise<Studies['compare']> {
  return runStudy(request, context, compareLearnersOnCorpus);
}
