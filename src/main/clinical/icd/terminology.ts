export interface TerminologyRelease {
  /** Unique among releases, and recorded with each decision, such as `ICD-10-CM 2026-04`. */
  name: string;
  /** Such as `ICD-10-CM`, `ICD-10` or `ICD-10-GM`. */
  system: string;
  /** The first and last ISO dates of service that it covers, where known. */
  validFrom: string | null;
  validTo: string | null;
  credit: string;
}

export const noteKinds = ['includes', 'excludes1', 'excludes2', 'codeFirst', 'useAdditional', 'codeAlso'] as const;
export type NoteKind = (typeof noteKinds)[number];

/** A chapter, block, category or code, as an importer lists it. */
export interface SourceEntry {
  /** Written with its dot (`A15.0`). A chapter or block is a range (`A15-A19`, `B10-B10`). */
  code: string;
  title: string;
  /** The code of an earlier entry. It defaults to the longest listed prefix of `code`. */
  parent?: string;
  /** Inclusion terms: synonyms for this code. */
  terms?: string[];
  /** Verbatim, with referenced codes in parentheses. They also apply to all descendants. */
  notes?: Partial<Record<NoteKind, string[]>>;
  /** The meaning of each 7th character that this entry and its descendants require. */
  seventh?: Record<string, string>;
}

/** A term from an alphabetic index or table. `code` may be a header. */
export interface IndexTerm {
  text: string;
  code: string;
}

/** The output of an importer, and the content of a compiled file. */
export interface TerminologySource {
  release: TerminologyRelease;
  entries: SourceEntry[];
  index?: IndexTerm[];
}

export interface CodeEntry extends Omit<SourceEntry, 'parent'> {
  parent: CodeEntry | null;
  children: readonly CodeEntry[];
  /** Whether it has no children and requires no 7th character. */
  billable: boolean;
}

const NO_CHILDREN: readonly CodeEntry[] = Object.freeze([]);

/** `a150` and ` A15.0 ` both become `A15.0`. */
export function normaliseCode(code: string): string {
  const upper = code.trim().toUpperCase();
  return /^[A-Z][0-9A-Z]{3,}$/.test(upper) ? `${upper.slice(0, 3)}.${upper.slice(3)}` : upper;
}

export function isRange(entry: Pick<CodeEntry, 'code'>): boolean {
  return /\w-\w/.test(entry.code);
}

/** Returns `entry` and its ancestors, ending with the chapter. */
export function listAncestors(entry: CodeEntry): CodeEntry[] {
  const ancestors: CodeEntry[] = [];
  for (let current: CodeEntry | null = entry; current; current = current.parent) ancestors.push(current);
  return ancestors;
}

/** One release. Codes with a 7th character are generated on demand, because they outnumber all other codes. */
export class Terminology {
  readonly release: TerminologyRelease;
  /** In tabular order, parents first, without the codes that end in a 7th character. */
  readonly entries: CodeEntry[] = [];
  readonly index: IndexTerm[];
  readonly #byCode = new Map<string, CodeEntry>();

  constructor(source: TerminologySource) {
    this.release = source.release;
    this.index = source.index ?? [];
    for (const { code, title, parent: parentCode, terms, notes, seventh } of source.entries) {
      const parent = (parentCode === undefined ? this.#findEnclosingEntry(code) : this.#byCode.get(parentCode)) ?? null;
      const entry: CodeEntry = {
        code,
        title,
        terms,
        notes,
        seventh: seventh ?? parent?.seventh,
        parent,
        children: NO_CHILDREN,
        billable: false,
      };
      entry.billable = !entry.seventh && !isRange(entry);
      if (parent) {
        if (parent.children === NO_CHILDREN) parent.children = [];
        (parent.children as CodeEntry[]).push(entry);
        parent.billable = false;
      }
      this.entries.push(entry);
      this.#byCode.set(code, entry);
    }
  }

  /** Returns the entry for a normalised `code`, which may include a 7th character. */
  get(code: string): CodeEntry | undefined {
    const listed = this.#byCode.get(code);
    if (listed || code.length !== 8) return listed;
    const stem = this.#findEnclosingEntry(code);
    return stem && this.listSeventhCharacterCodes(stem).find((entry) => entry.code === code);
  }

  isBillable(code: string): boolean {
    return this.get(code)?.billable ?? false;
  }

  /**
   * Returns the billable codes formed by adding each 7th character to `stem`. Empty if `stem` has children or requires
   * none.
   */
  listSeventhCharacterCodes(stem: CodeEntry): CodeEntry[] {
    if (!stem.seventh || stem.children.length > 0) return [];
    const padded = (stem.code.length === 3 ? `${stem.code}.` : stem.code).padEnd(7, 'X');
    return Object.entries(stem.seventh).map(([character, meaning]) => ({
      code: padded + character,
      title: `${stem.title}, ${meaning}`,
      parent: stem,
      children: NO_CHILDREN,
      billable: true,
    }));
  }

  #findEnclosingEntry(code: string): CodeEntry | undefined {
    for (let length = code.length - 1; length >= 3; length--) {
      const entry = this.#byCode.get(code.slice(0, length));
      if (entry) return entry;
    }
    return undefined;
  }
}
