import type { Task } from '../../shared/task.ts';
import { createMatcher } from '../clinical/icd/matcher.ts';
import { openReleases } from '../clinical/icd/releases.ts';
import { assessPadua } from '../clinical/padua/assess.ts';
import type { PaduaResources } from '../clinical/padua/diagnoses.ts';
import { type Classifier, loadBundledPdcm } from '../clinical/padua/pdcm/model.ts';
import type { Rules } from './loop.ts';

/** The categories are ranges of ICD-10-CM, so the project's `codeSystem` is ignored. */
export function loadPaduaResources(
  { settings: { similarity } }: Task,
  classifier: Classifier = loadBundledPdcm(),
): PaduaResources {
  const terminology = openReleases().getForDate(null);
  return { terminology, matcher: createMatcher(terminology, { similarity }), classifier };
}

/** `classifier` defaults to the bundled model. Resources are loaded on the first call. */
export function createPaduaSuggester(
  task: Task,
  classifier?: Classifier,
  source = 'Padua rules and model',
): Rules['apply'] {
  let resources: PaduaResources | undefined;
  return (note) => ({ source, ...assessPadua(note, (resources ??= loadPaduaResources(task, classifier))) });
}
