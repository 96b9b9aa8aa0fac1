import { UserError } from '../../../shared/errors.ts';
import { findChildren, getOwnText, parseXml, type XmlElement, type XmlFile } from '../../nlp/xml.ts';
import { normaliseCode, type TerminologyRelease, type SourceEntry, type TerminologySource } from './terminology.ts';

/** WHO's edition has about 12,000 codes. Modifiers multiply, so a malformed file could generate billions. */
const MAX_CODE_COUNT = 500_000;

function readLabelText(element: XmlElement, withReferences: boolean): string {
  const parts = element.children.map((part) => {
    if (typeof part === 'string') return part;
    const inner = readLabelText(part, withReferences);
    if (part.name === 'Reference') return withReferences ? ` (${inner})` : '';
    return part.name === 'Term' ? inner : ` ${inner.replace(/:$/, '')} `;
  });
  return parts.join('').replace(/\s+/g, ' ').trim();
}

/**
 * Returns the text of each rubric of `kind`. A rubric has one label per language, and the first is in the edition's
 * language.
 */
function readRubrics(element: XmlElement, kind: string, withReferences = false): string[] {
  return findChildren(element, 'Rubric')
    .filter(({ attributes }) => attributes.kind === kind)
    .flatMap((rubric) => findChildren(rubric, 'Label').slice(0, 1))
    .map((label) => readLabelText(label, withReferences))
    .filter(Boolean);
}

const readChildCodes = (element: XmlElement, name: string): string[] =>
  findChildren(element, name).map(({ attributes }) => attributes.code);

function buildEntry(element: XmlElement, code: string, parent: string | undefined, title: string): SourceEntry {
  // WHO's exclusions mean "coded elsewhere" and do not forbid a pair of codes, as Excludes1 does.
  const notes = {
    excludes2: readRubrics(element, 'exclusion', true),
    codeAlso: readRubrics(element, 'coding-hint', true),
  };
  return {
    code,
    title,
    parent,
    terms: readRubrics(element, 'inclusion'),
    notes: Object.fromEntries(Object.entries(notes).filter(([, lines]) => lines.length > 0)),
  };
}

function buildRelease(classification: XmlElement, classes: XmlElement[], fileName: string): TerminologyRelease {
  const [title] = findChildren(classification, 'Title');
  const { name = 'ICD-10', version = '', date = '' } = title?.attributes ?? {};
  const [label] = findChildren(classes[0], 'Rubric').flatMap((rubric) => findChildren(rubric, 'Label'));
  const language = label?.attributes.lang?.slice(0, 2) ?? 'en';
  // Several national editions have the name "ICD-10" without a suffix.
  const edition = /ICD-10-[A-Z]{2}\b/.exec(`${name} ${getOwnText(title)}`)?.[0];
  const system = edition ?? name.replace(/[-_ ]*\d{4}.*/, '') + (language === 'en' ? '' : ` (${language})`);
  const year = /\d{4}/.exec(`${version} ${date}`)?.[0];
  const copyright = findChildren(classification, 'Meta').find(({ attributes }) => attributes.name === 'copyright');
  return {
    name: `${system} ${version || date}`.trim(),
    system,
    validFrom: year ? `${year}-01-01` : null,
    validTo: null,
    credit: copyright?.attributes.value ?? `Installed from ${fileName}.`,
  };
}

/** Reads a classification in ClaML 2 or 3, and expands its modifiers into codes. */
export function readClaml(file: XmlFile): TerminologySource {
  const root = parseXml(file);
  const classification = findChildren(root, 'Classification')[0] ?? root;
  const classes = findChildren(classification, 'Class');
  if (classes.length === 0) throw new UserError(`${file.name} is a ClaML file without Class elements.`);
  if (classes.some(({ attributes }) => !attributes.code))
    throw new UserError(`${file.name} has a Class element without a code attribute.`);
  const classCodes = new Set(classes.map(({ attributes }) => attributes.code));
  const classesByParent = Map.groupBy(classes, (element) =>
    readChildCodes(element, 'SuperClass').find((code) => classCodes.has(code)),
  );
  const modifiers = Map.groupBy(findChildren(classification, 'ModifierClass'), ({ attributes }) => attributes.modifier);
  const entries = new Map<string, SourceEntry>();

  function applyModifiers(stem: SourceEntry, [modifierRef, ...rest]: XmlElement[], preceding = ''): void {
    if (!modifierRef) return;
    const { code: modifier, position } = modifierRef.attributes;
    const validCodes = readChildCodes(modifierRef, 'ValidModifierClass');
    for (const option of modifiers.get(modifier) ?? []) {
      const isExcluded = findChildren(option, 'Meta').some(
        ({ attributes }) => attributes.name === 'excludeOnPrecedingModifier' && attributes.value === preceding,
      );
      if (isExcluded || (validCodes.length > 0 && !validCodes.includes(option.attributes.code))) continue;
      const padded = stem.code.replace('.', '').padEnd(Math.min(Number(position ?? 0), 7) - 1, 'X');
      const code = normaliseCode(padded + option.attributes.code.replace('.', ''));
      const entry = buildEntry(
        option,
        code,
        stem.code,
        [stem.title, ...readRubrics(option, 'preferred').slice(0, 1)].join(', '),
      );
      // A modifier's inclusion terms, such as "ketoacidosis", are incomplete without the stem.
      entries.set(code, { ...entry, terms: [] });
      if (entries.size > MAX_CODE_COUNT) throw new UserError(`${file.name} has more than the limit of 500,000 codes.`);
      applyModifiers(entry, rest, `${modifier} ${option.attributes.code}`);
    }
  }

  /**
   * Returns the first (`end` 0) or last (`end` -1) category of a group. A chapter's code is a Roman numeral, so its
   * blocks supply it.
   */
  function getBoundaryCode(element: XmlElement, end: 0 | -1): string {
    const child = element.attributes.kind === 'chapter' && classesByParent.get(element.attributes.code)?.at(end);
    return (child || element).attributes.code.split('-').at(end)!;
  }

  const visitedCodes = new Set<string>();
  function visitClass(element: XmlElement, parent: string | undefined, inherited: XmlElement[]): void {
    const { code: rawCode, kind } = element.attributes;
    if (visitedCodes.has(rawCode)) throw new UserError(`${file.name} lists the class ${rawCode} twice.`);
    visitedCodes.add(rawCode);
    const isGroup = kind === 'chapter' || kind === 'block';
    const code = isGroup ? `${getBoundaryCode(element, 0)}-${getBoundaryCode(element, -1)}` : normaliseCode(rawCode);
    const title = readRubrics(element, 'preferredLong')[0] ?? readRubrics(element, 'preferred')[0] ?? code;
    const entry = buildEntry(element, code, parent, title);
    // A chapter with a single block has the same range as that block.
    if (code !== parent) entries.set(code, entry);

    const replaced = [...readChildCodes(element, 'ExcludeModifier'), ...readChildCodes(element, 'ModifiedBy')];
    const modifierRefs = [
      ...inherited.filter(({ attributes }) => !replaced.includes(attributes.code)),
      ...findChildren(element, 'ModifiedBy'),
    ];
    const children = classesByParent.get(rawCode) ?? [];
    for (const child of children) visitClass(child, code, modifierRefs);
    if (children.length === 0 && !isGroup) applyModifiers(entry, modifierRefs);
  }

  for (const rootClass of classesByParent.get(undefined) ?? []) visitClass(rootClass, undefined, []);
  const unreachable = classes.find(({ attributes }) => !visitedCodes.has(attributes.code));
  if (unreachable)
    throw new UserError(`${file.name}: the class ${unreachable.attributes.code} has a cycle in its SuperClass chain.`);
  return { release: buildRelease(classification, classes, file.name), entries: [...entries.values()] };
}
