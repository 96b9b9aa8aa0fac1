import { randomUUID } from 'node:crypto';
import { UserError } from '../../../shared/errors.ts';
import { formatPlural } from '../../../shared/format.ts';
import type { Simulation } from '../../../shared/simulation.ts';
import type { Task } from '../../../shared/task.ts';
import { linkCopiedText } from '../../ml/metrics/copied-text.ts';
import { DisjointSets } from '../../ml/metrics/disjoint-sets.ts';
import type { Unit } from '../../../shared/form.ts';
import type { ReadOptions } from '../../formats/read.ts';
import { readSubjects } from '../../formats/read-subjects.ts';
import { describeImportIssue, type FileRecord } from '../../formats/record.ts';
import { hashText } from '../../storage/batches.ts';
import { hasSameLabels } from '../../storage/gold.ts';
import { checkAnswer, findLabel, requireLabel } from '../../tasks/answers.ts';
import { type SimulatedDocument, simulateLabelling as replay } from '../../tasks/simulate.ts';
import { getTemplate } from '../../tasks/templates.ts';
import { computeSketch, SKETCH_LENGTH } from '../../nlp/sketch.ts';
import { getLabelColumnAdvice } from '../../user-interface.ts';
import { type JobContext, yieldAndCheckAbort } from '../../workers/job-context.ts';
import { getTraits } from '../../tasks/question-types/index.ts';

/** A simulation holds its files in memory. */
const MAX_CHARACTERS = 500e6;
const EMBEDDING_BATCH_SIZE = 64;

interface SimulationJobRequest extends Pick<ReadOptions, 'columns' | 'dateOrder'> {
  file: string;
  test?: string;
  task: Task;
  unit?: Unit;
  budget?: number;
}

type SimulationRecord = SimulatedDocument & { patient: string | null };

export async function runSimulation(request: SimulationJobRequest, context: JobContext): Promise<Simulation> {
  const { task, budget } = request;
  const notices: string[] = [];
  const pool = await readSimulationRecords(request.file, request, notices, context);
  let test: SimulationRecord[] | undefined;
  if (request.test !== undefined) {
    const labelled = (await readSimulationRecords(request.test, request, notices, context)).filter(
      ({ labels }) => labels,
    );
    test = excludeOverlapping(pool, labelled);
    const overlap = `a patient, a text or a near duplicate that is in ${request.file} too`;
    if (!test.length)
      throw new UserError(`Every labelled document of ${request.test} has ${overlap}. Choose a separate test file.`);
    if (test.length < labelled.length) {
      notices.push(`Left out of the test: ${formatPlural(labelled.length - test.length, 'document')} with ${overlap}.`);
    }
  }
  if (task.settings.encoder !== null && !getTraits(task).usesTerminology)
    await embedDocuments([...pool, ...(test ?? [])], task.settings.encoder, context);

  const steps = replay({ task, pool, test, budget });
  for (let step = steps.next(); ; step = steps.next()) {
    if (step.done) return { ...step.value, notices };
    context.progress(step.value);
    await yieldAndCheckAbort(context);
  }
}

/**
 * Reads the documents of `path`, each with the labels on which its annotators agree. New labels are added to `task`.
 */
async function readSimulationRecords(
  path: string,
  { task, unit = 'document', columns, dateOrder }: SimulationJobRequest,
  notices: string[],
  context: JobContext,
): Promise<SimulationRecord[]> {
  const documents = new Map<string, Omit<SimulationRecord, 'labels'> & { answers: string[][] }>();
  let characterCount = 0;
  const names = task.labels.map(({ name }) => name);
  for await (const { records, problems, progress } of readSubjects([path], unit, {
    columns,
    dateOrder,
    labels: names,
  })) {
    notices.push(...problems.map(describeImportIssue));
    for (const record of records) {
      const { id, text, date, patient, metadata } = record;
      const document = documents.get(id) ?? { id, text, date, patient, metadata, answers: [] as string[][] };
      if (document.text !== text) throw new UserError(`${record.place}: the id “${id}” came before with another text.`);
      document.answers.push(...parseAnswers(record, task));
      documents.set(id, document);
      characterCount += text.length;
    }
    if (characterCount > MAX_CHARACTERS)
      throw new UserError(`${path} holds over 500 million characters. Simulate a sample of it.`);
    context.progress({ step: 'Reading the file', done: progress, total: 1 });
    await yieldAndCheckAbort(context);
  }

  const records = Array.from(documents.values(), ({ answers, ...document }) => ({
    ...document,
    labels: answers.length && answers.every((answer) => hasSameLabels(answer, answers[0])) ? answers[0] : null,
  }));
  const unlabelledCount = records.filter(({ labels }) => !labels).length;
  if (unlabelledCount === records.length)
    throw new UserError(`${path} has no labels to replay. ${getLabelColumnAdvice()}`);
  if (unlabelledCount)
    notices.push(
      `${path}: no agreed label for ${formatPlural(unlabelledCount, 'document')}, neither asked about nor scored.`,
    );
  return records;
}

function parseAnswers(record: FileRecord, task: Task): string[][] {
  const resolveLabelId = (name: string): string => {
    if (!getTemplate(task).labels && findLabel(task, name) === undefined) {
      task.labels.push({ id: randomUUID(), name, codes: [], phrases: [] });
    }
    return requireLabel(task, name);
  };
  try {
    return record.answers
      .filter(({ unsure }) => !unsure)
      .map(({ labels }) => checkAnswer(task, record, { labels: labels.map(resolveLabelId), evidence: [] }).labels);
  } catch (error) {
    throw error instanceof UserError ? new UserError(`${record.place}: ${error.message}`) : error;
  }
}

/** The documents of `test` that are in no group with a document of `pool`. */
function excludeOverlapping(pool: SimulationRecord[], test: SimulationRecord[]): SimulationRecord[] {
  const documents = pool.concat(test);
  const patients = documents.map(({ patient }) => patient);
  const groups = new DisjointSets(documents.length);
  groups.mergeByKey(patients);
  groups.mergeByKey(documents.map(({ text }) => hashText(text)));
  const sketches = new Int32Array(documents.length * SKETCH_LENGTH);
  documents.forEach(({ text }, index) => sketches.set(computeSketch(text), index * SKETCH_LENGTH));
  linkCopiedText({ sketches, patients, groups }, pool.length);
  return test.filter((_, index) => groups.findRoot(pool.length + index) >= pool.length);
}

async function embedDocuments(documents: SimulationRecord[], encoder: string, context: JobContext): Promise<void> {
  for (let done = 0; done < documents.length; done += EMBEDDING_BATCH_SIZE) {
    context.progress({ step: 'Embedding', done, total: documents.length });
    const batch = documents.slice(done, done + EMBEDDING_BATCH_SIZE);
    const vectors = await context.embed(
      encoder,
      batch.map(({ text }) => text),
    );
    batch.forEach((document, index) => (document.vector = vectors[index]));
    context.signal.throwIfAborted();
  }
}
