// Converts between DOM ranges and offsets in a note. `root` is an element whose text starts with the note's text.
import type { Span } from '../../shared/suggestion.ts';

/** Returns the span that `range` covers in `text`, without surrounding whitespace, or null if that is empty. */
export function readSpan(root: Element, range: Range, text: string): Span | null {
  const prefix = new Range();
  prefix.setStart(root, 0);
  prefix.setEnd(range.startContainer, range.startOffset);
  const offset = prefix.toString().length;
  const selectedText = text.slice(offset, offset + range.toString().length);
  const start = offset + selectedText.length - selectedText.trimStart().length;
  return selectedText.trim() ? { start, end: start + selectedText.trim().length } : null;
}

export function createRange(root: Element, { start, end }: Span): Range {
  const range = new Range();
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  for (let offset = 0; offset <= end && walker.nextNode();) {
    const node = walker.currentNode as Text;
    if (offset <= start && start < offset + node.length) range.setStart(node, start - offset);
    if (end <= offset + node.length) {
      range.setEnd(node, end - offset);
      break;
    }
    offset += node.length;
  }
  return range;
}

/** Selects `span` in the note inside `container`, unless the browser's selection is already there. */
export function selectSpan(container: Element, span: Span): void {
  const root = container.querySelector('.note')!;
  const selection = getSelection()!;
  if (root.contains(selection.anchorNode) && !selection.isCollapsed) return;
  selection.removeAllRanges();
  selection.addRange(createRange(root, span));
}

/** Moves the end of the selection by a word or a line. Without a caret in the note, it starts at the first word. */
export function extendSelection(container: Element, key: string): void {
  const root = container.querySelector('.note')!;
  const selection = getSelection()!;
  if (!root.contains(selection.anchorNode)) selection.collapse(root, 0);
  selection.modify('extend', /Right|Down/.test(key) ? 'forward' : 'backward', /Up|Down/.test(key) ? 'line' : 'word');
}
