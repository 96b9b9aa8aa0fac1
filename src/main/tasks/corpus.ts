import type { Task } from '../../shared/task.ts';
import { buildCorpus, type Corpus, type GoldDocument } from '../ml/models/corpus.ts';
import { getLabelSpace } from './question-types/index.ts';

export function buildTaskCorpus(task: Task, documents: GoldDocument[]): Corpus {
  return buildCorpus({ ...getLabelSpace(task), settings: task.settings }, documents);
}
