/** Integer lists packed into one array: list i runs from `starts[i]` up to `starts[i + 1]`. */
export interface PackedLists {
  starts: number[];
  items: number[];
}

export const createPackedLists = (): PackedLists => ({ starts: [0], items: [] });

/** Ends the list whose items have just been pushed, and returns its index. */
export const finishList = (lists: PackedLists): number => lists.starts.push(lists.items.length) - 2;
