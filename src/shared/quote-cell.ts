const MAX_WORDS = 4;
const MAX_CHARACTERS = 64;

/** Whether a label or id from a file is long enough to be note text in the wrong column. */
export function mayBeNoteText(value: string): boolean {
  return value.length > MAX_CHARACTERS || value.trim().split(/\s+/).length > MAX_WORDS;
}

/** Quotes a label or id for a message, or describes it if it may be note text, since messages end up in logs. */
export function quoteCell(value: string): string {
  return mayBeNoteText(value) ? `(${value.length} characters, not shown because they may be note text)` : `“${value}”`;
}
