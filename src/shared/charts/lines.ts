import { h, s } from 'hastscript';
import { formatFigure, type Point } from '../evaluation.ts';
import { formatCount } from '../format.ts';
import { createAxis, renderSvg, renderFigure, type Markup, WIDTH } from './frame.ts';

export interface Series {
  name: string;
  points: Point[];
  /** An interval for each point. */
  band?: { low: number; high: number }[];
}

export interface LineChart {
  title: string;
  xTitle: string;
  yTitle: string;
  series: Series[];
  /** Marks each point, with its values on hover. */
  dots?: boolean;
  /** Draws the line y = x. */
  diagonal?: boolean;
}

const HEIGHT = 280;
const [LEFT, RIGHT, TOP, BOTTOM] = [46, WIDTH - 16, 10, HEIGHT - 40];

/** Both axes include 0 and 1, so that a small difference never looks large. */
export function renderLineChart({ title, xTitle, yTitle, series, dots, diagonal }: LineChart): Markup {
  const points = series.flatMap((line) => line.points);
  const x = createAxis([0, 1, ...points.map((point) => point[0])], LEFT, RIGHT);
  const y = createAxis([0, 1, ...points.map((point) => point[1])], BOTTOM, TOP);
  const formatPoints = (line: Point[]): string => line.map(([a, b]) => `${x.toPixel(a)},${y.toPixel(b)}`).join(' ');

  const lines = series.map(({ name, points, band }, index) => {
    const getBandEdge = (side: 'low' | 'high'): Point[] => points.map(([a], point) => [a, band![point][side]]);
    const renderDot = ([a, b]: Point): Markup =>
      s('circle', { cx: x.toPixel(a), cy: y.toPixel(b), r: 3 }, s('title', `${formatCount(a)}: ${formatFigure(b)}`));
    return s(
      `g.series.series-${index % 8}`,
      s('title', name),
      band && s('polygon', { points: formatPoints([...getBandEdge('low'), ...getBandEdge('high').reverse()]) }),
      s('polyline', { points: formatPoints(points) }),
      dots ? points.map(renderDot) : [],
    );
  });
  const chart = renderSvg(
    HEIGHT,
    `${title}: ${yTitle} against ${xTitle}`,
    x.ticks.flatMap((tick) => [
      s('line.grid', { x1: x.toPixel(tick), x2: x.toPixel(tick), y1: TOP, y2: BOTTOM }),
      s('text.middle', { x: x.toPixel(tick), y: BOTTOM + 16 }, formatCount(tick)),
    ]),
    y.ticks.flatMap((tick) => [
      s('line.grid', { x1: LEFT, x2: RIGHT, y1: y.toPixel(tick), y2: y.toPixel(tick) }),
      s('text.end', { x: LEFT - 6, y: y.toPixel(tick) + 4 }, formatCount(tick)),
    ]),
    s('text.middle', { x: (LEFT + RIGHT) / 2, y: HEIGHT - 6 }, xTitle),
    s('text.middle', { transform: `translate(12 ${(TOP + BOTTOM) / 2}) rotate(-90)` }, yTitle),
    diagonal ? s('line.diagonal', { x1: x.toPixel(0), y1: y.toPixel(0), x2: x.toPixel(1), y2: y.toPixel(1) }) : null,
    lines,
  );
  const legend = series.map(({ name }, index) => h(`li.series-${index % 8}`, name));
  return renderFigure(title, chart, h('ul.legend', legend));
}
