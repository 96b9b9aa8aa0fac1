/** Returns numbers in [0, 1). */
export type Random = () => number;

/** A seeded generator: a Weyl sequence passed through a 32-bit mixer. */
export function createSeededRandom(seed: number): Random {
  let state = seed | 0;
  return () => {
    state = (state + 0x9e3779b9) | 0;
    let bits = Math.imul(state ^ (state >>> 16), 0x21f0aaad);
    bits = Math.imul(bits ^ (bits >>> 15), 0x735a2d97);
    return ((bits ^ (bits >>> 15)) >>> 0) / 2 ** 32;
  };
}

/** Shuffles `items` with the Fisher–Yates algorithm, and returns it. */
export function shuffleInPlace<Items extends { length: number; [index: number]: unknown }>(
  items: Items,
  random: Random,
): Items {
  for (let last = items.length - 1; last > 0; last--) {
    const other = Math.floor(random() * (last + 1));
    const swapped = items[last];
    items[last] = items[other];
    items[other] = swapped;
  }
  return items;
}
