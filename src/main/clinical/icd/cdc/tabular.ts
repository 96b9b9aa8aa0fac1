import { findChildren, getChildText, getOwnText, type XmlElement } from '../../../nlp/xml.ts';
import type { NoteKind, SourceEntry } from '../terminology.ts';

const NOTE_ELEMENTS: Record<NoteKind, string> = {
  includes: 'includes',
  excludes1: 'excludes1',
  excludes2: 'excludes2',
  codeFirst: 'codeFirst',
  useAdditional: 'useAdditionalCode',
  codeAlso: 'codeAlso',
};

const TRAILING_RANGE = /\s*\(([A-Z]\w\w)(?:\s*-\s*([A-Z]\w\w))?\)$/;

/** These fatal head injuries have no subsequent encounter, which the Tabular List states only in prose. */
const FATAL_HEAD_INJURY = /^S06\...[78]$/;

function readNotes(element: XmlElement, name: string): string[] {
  return findChildren(element, name).flatMap((list) => findChildren(list, 'note').map(getOwnText));
}

function readAnnotationFields(element: XmlElement): Pick<SourceEntry, 'terms' | 'notes' | 'seventh'> {
  const terms = readNotes(element, 'inclusionTerm');
  const notes = Object.entries(NOTE_ELEMENTS)
    .map(([kind, name]) => [kind, readNotes(element, name)] as const)
    .filter(([, lines]) => lines.length > 0);
  const seventh = findChildren(element, 'sevenChrDef')
    .flatMap((definition) => findChildren(definition, 'extension'))
    .map((extension) => [extension.attributes.char, getOwnText(extension)]);
  return {
    terms: terms.length > 0 ? terms : undefined,
    notes: notes.length > 0 ? Object.fromEntries(notes) : undefined,
    seventh: seventh.length > 0 ? Object.fromEntries(seventh) : undefined,
  };
}

/** The chapters, blocks and codes of the Tabular List. */
export function readTabular(root: XmlElement): SourceEntry[] {
  const entries: SourceEntry[] = [];
  const ranges = new Set<string>();

  function addCode(element: XmlElement, block?: string): void {
    const code = getChildText(element, 'name');
    const entry = { code, title: getChildText(element, 'desc'), parent: block, ...readAnnotationFields(element) };
    if (FATAL_HEAD_INJURY.test(code)) entry.seventh = { A: 'initial encounter' };
    entries.push(entry);
    for (const child of findChildren(element, 'diag')) addCode(child);
  }

  function addGroup(element: XmlElement, parent?: string): string | undefined {
    const heading = getChildText(element, 'desc');
    const [, first, last = first] = TRAILING_RANGE.exec(heading) ?? [];
    const code = `${first}-${last}`;
    if (!first || ranges.has(code)) return parent;
    ranges.add(code);
    entries.push({ code, title: heading.replace(TRAILING_RANGE, ''), parent, ...readAnnotationFields(element) });
    return code;
  }

  for (const chapterElement of findChildren(root, 'chapter')) {
    const chapter = addGroup(chapterElement);
    // A section without codes is the parent of the following sections, up to the end of its range.
    let parentBlocks: string[] = [];
    for (const section of findChildren(chapterElement, 'section')) {
      parentBlocks = parentBlocks.filter((range) => section.attributes.id.slice(0, 3) <= range.slice(4));
      const block = addGroup(section, parentBlocks.at(-1) ?? chapter);
      const categories = findChildren(section, 'diag');
      if (block && categories.length === 0) parentBlocks.push(block);
      for (const category of categories) addCode(category, block);
    }
  }
  return entries;
}
