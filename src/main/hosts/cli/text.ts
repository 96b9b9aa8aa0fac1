import { InvalidArgumentError } from 'commander';

/** Rows as aligned columns, each cell on one line. */
export function formatTable(rows: (string | number)[][]): string {
  const cells = rows.map((row) => row.map((cell) => String(cell).replace(/\s+/g, ' ')));
  const widths: number[] = [];
  for (const row of cells) row.forEach((cell, column) => (widths[column] = Math.max(widths[column] ?? 0, cell.length)));
  return cells
    .map((row) =>
      row
        .map((cell, column) => cell.padEnd(widths[column]))
        .join('  ')
        .trimEnd(),
    )
    .join('\n');
}

// Parsers for commander's options.

export function parseInteger(rawInput: string): number {
  if (!/^\d+$/.test(rawInput)) throw new InvalidArgumentError('It must be a whole number.');
  return Number(rawInput);
}

/** `0.1` or `10%`. */
export function parseFraction(rawInput: string): number {
  const value = rawInput.endsWith('%') ? Number(rawInput.slice(0, -1)) / 100 : Number(rawInput);
  if (!rawInput.trim() || !(value >= 0 && value <= 1)) {
    throw new InvalidArgumentError('It must lie between 0 and 1, or between 0% and 100%.');
  }
  return value;
}

export function parseCommaList(rawInput: string): string[] {
  return rawInput.split(',').filter((item) => item.trim());
}

export function collectRepeatedOption(rawInput: string, previous: string[] = []): string[] {
  return [...previous, rawInput];
}
