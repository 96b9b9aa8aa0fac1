import type { Element } from 'hast';
import { type Child, h, s } from 'hastscript';
import { formatCount } from '../format.ts';

/** A chart or table as plain data. The window turns it into elements and the report into HTML; text stays text. */
export type Markup = Element;

export const WIDTH = 400;

export interface Axis {
  toPixel(value: number): number;
  ticks: number[];
}

/** Maps a range with round bounds that contains `values` onto the pixels from `start` to `end`. */
export function createAxis(values: number[], start: number, end: number): Axis {
  const [min, max] = [Math.min(...values), Math.max(...values)];
  const rawStep = (max - min || 1) / 5;
  const power = 10 ** Math.floor(Math.log10(rawStep));
  const step = power * [1, 2, 5, 10].find((factor) => factor * power >= rawStep * 0.999)!;
  const first = Math.floor(min / step + 1e-9);
  const steps = Math.max(Math.ceil(max / step - 1e-9) - first, 1);
  return {
    toPixel: (value) => Math.round(10 * (start + ((value / step - first) / steps) * (end - start))) / 10,
    ticks: Array.from({ length: steps + 1 }, (_, index) => (first + index) * step),
  };
}

/** A line down to `bottom` at each tick, with its value below. */
export function renderVerticalGrid(x: Axis, bottom: number): Markup[] {
  return x.ticks.flatMap((tick) => [
    s('line.grid', { x1: x.toPixel(tick), x2: x.toPixel(tick), y1: 0, y2: bottom }),
    s('text.middle', { x: x.toPixel(tick), y: bottom + 16 }, formatCount(tick)),
  ]);
}

/** `description` is what a screen reader says in place of the drawing. */
export function renderSvg(height: number, description: string, ...marks: Child[]): Markup {
  return s('svg', { viewBox: `0 0 ${WIDTH} ${height}`, role: 'img', ariaLabel: description }, ...marks);
}

export function renderFigure(title: string, ...content: Child[]): Markup {
  return h('figure.chart', h('figcaption', title), ...content);
}

/** Lets a wide table scroll, by keyboard too. */
export function renderScrollRegion(name: string, table: Markup): Markup {
  return h('.scrolling', { tabIndex: 0, role: 'group', ariaLabel: name }, table);
}
