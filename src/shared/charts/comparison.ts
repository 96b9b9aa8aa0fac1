import { s } from 'hastscript';
import { type Estimate, formatEstimate, formatFigure } from '../evaluation.ts';
import { createAxis, renderSvg, renderFigure, type Markup, renderVerticalGrid, WIDTH } from './frame.ts';

const ROW_HEIGHT = 26;
const [LEFT, RIGHT] = [150, WIDTH - 48];
const MAX_NAME_LENGTH = 24;

/** A dot and an interval for each of several models. Charts with the same `extent` have the same scale. */
export function renderComparisonChart(
  title: string,
  rows: { name: string; estimate: Estimate }[],
  extent: number[] = [],
): Markup {
  const bounds = rows.flatMap(({ estimate }) => [estimate.low, estimate.high]);
  const x = createAxis([...bounds, ...extent], LEFT, RIGHT);
  const bottom = rows.length * ROW_HEIGHT;
  const descriptions = rows.map(({ name, estimate }) => `${name}: ${formatEstimate(estimate)}`);
  const chart = renderSvg(
    bottom + 22,
    `${title}. ${descriptions.join('; ')}`,
    renderVerticalGrid(x, bottom),
    rows.map(({ name, estimate: { value, low, high } }, index) =>
      s(
        'g.series.series-0',
        { transform: `translate(0 ${(index + 0.5) * ROW_HEIGHT})` },
        s('title', descriptions[index]),
        s('text', { y: 4 }, name.length > MAX_NAME_LENGTH ? `${name.slice(0, MAX_NAME_LENGTH - 1)}…` : name),
        s('polyline', { points: `${x.toPixel(low)},0 ${x.toPixel(high)},0` }),
        s('circle', { cx: x.toPixel(value), r: 4 }),
        s('text.end', { x: WIDTH, y: 4 }, formatFigure(value)),
      ),
    ),
  );
  return renderFigure(title, chart);
}
