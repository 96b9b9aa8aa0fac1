// Runs on the host's thread, which is the only one that writes.
import { setImmediate } from 'node:timers/promises';
import type { MergeReport } from '../../../shared/merging.ts';
import type { Project } from '../../storage/file.ts';
import {
  mergeBatches,
  mergeLabels,
  applyMerge,
  changesGold,
  getMergedState,
  matchLabels,
  MERGE_PAGE,
  planMerge,
  remapDecisionIds,
} from '../../storage/team/merge.ts';
import type { Job } from '../../workers/job-registry.ts';
import type { ReturnPackage } from './read-return.ts';
import { deserialiseDecisions } from './serialisation.ts';
import { requireEditableLabels } from '../../tasks/label-editing.ts';
import { readTask } from '../../storage/task.ts';
import { listQuestions } from '../../storage/questions.ts';

/**
 * Merges the decisions of `returned`, or with `preview` only reports the result. Each transaction holds whole
 * documents, so merging again completes an interrupted merge.
 */
export async function mergeReturns(
  project: Project,
  returned: ReturnPackage[],
  preview: boolean,
  job: Job,
): Promise<MergeReport> {
  const labels = matchLabels(
    project,
    returned.flatMap((returnPackage) => returnPackage.questions),
  );
  for (const { questionId } of labels.added) requireEditableLabels(readTask(project, questionId));
  const questions = listQuestions(project);
  const batches = project.transaction(() => {
    if (!preview) mergeLabels(project, labels);
    return returned.map((returnPackage) => mergeBatches(project, preview ? [] : returnPackage.batches));
  });
  const report: MergeReport = {
    packages: returned.map(({ path, person: annotator, decisions, removed, unknown }) => ({
      path,
      person: annotator,
      decisions,
      removed,
      unknown,
    })),
    added: 0,
    documents: { gold: 0, partial: 0, conflict: 0, unsure: 0, undecided: 0 },
    goldChanged: 0,
    newLabels: labels.added.map(({ name }) => name),
    renamedLabels: labels.renamed,
  };

  const firstRows = [...new Set(returned.flatMap(({ pages }) => [...pages.keys()]))].sort((a, b) => a - b);
  for (const [done, first] of firstRows.entries()) {
    const incoming = returned.flatMap(({ pages }, index) => {
      const decisions = (pages.get(first) ?? []).flatMap(deserialiseDecisions);
      for (const decision of decisions) remapDecisionIds(decision, labels.aliases, batches[index]);
      return decisions;
    });
    project.transaction(() => {
      const merges = planMerge(project, first, first + MERGE_PAGE - 1, incoming);
      if (!preview) applyMerge(project, merges);
      for (const merge of merges) {
        report.added += merge.added.length;
        report.documents[getMergedState(merge)]++;
        if (changesGold(merge, questions)) report.goldChanged++;
      }
    });
    job.progress({
      step: preview ? 'Comparing' : 'Merging',
      done: (done + 1) * MERGE_PAGE,
      total: firstRows.length * MERGE_PAGE,
    });
    await setImmediate();
    job.signal.throwIfAborted();
  }
  return report;
}
