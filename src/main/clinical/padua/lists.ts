import { getResourcePath } from '../../paths.ts';
import { PhraseMatcher, readPhraseFile } from '../../nlp/phrases.ts';

export type ListName =
  | 'context'
  | 'diagnoses'
  | 'events'
  | 'hormones'
  | 'mobility'
  | 'obesity'
  | 'symptoms'
  | 'thrombophilia'
  | 'treatments';

export function readList(name: ListName | 'categories'): ReturnType<typeof readPhraseFile> {
  return readPhraseFile(getResourcePath('padua', `${name}.txt`));
}

const listCache = new Map<ListName, PhraseMatcher<string>>();

/** Loads and caches resources/padua/`name`.txt. A phrase's meanings are the headers that list it. */
export function loadList(name: ListName): PhraseMatcher<string> {
  if (!listCache.has(name)) {
    const list = new PhraseMatcher<string>();
    for (const { header, phrases } of readList(name)) for (const phrase of phrases) list.add(phrase, header);
    listCache.set(name, list);
  }
  return listCache.get(name)!;
}
