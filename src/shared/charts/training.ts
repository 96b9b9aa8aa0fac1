import { h, s } from 'hastscript';
import { formatFigure } from '../evaluation.ts';
import type { Losses } from '../progress.ts';
import { createAxis, renderSvg, renderFigure, type Markup, renderVerticalGrid, WIDTH } from './frame.ts';
import { renderLineChart } from './lines.ts';

const [BAR_HEIGHT, GAP] = [4, 7];
const [LEFT, RIGHT] = [110, WIDTH - 16];
const MAX_TERM_LENGTH = 18;
const MAX_DOTS = 40;

export function renderLossChart({ training, validation }: Losses): Markup {
  const series = [
    { name: 'Training', points: training },
    { name: 'Validation', points: validation },
  ].filter(({ points }) => points.length);
  return renderLineChart({
    title: 'Loss',
    xTitle: 'Epoch',
    yTitle: 'Loss per document',
    series,
    dots: training.length <= MAX_DOTS,
  });
}

/** A bar for each term and label. `means` are in the order of `labels`. */
export function renderTermChart(terms: { term: string; means: number[] }[], labels: string[]): Markup {
  const title = 'Mean TF-IDF of the terms that pass the t-test best';
  const x = createAxis([0, ...terms.flatMap(({ means }) => means)], LEFT, RIGHT);
  const rowHeight = BAR_HEIGHT * labels.length + GAP;
  const bottom = terms.length * rowHeight;
  const descriptions = terms.map(
    ({ term, means }) => `${term}: ${means.map((mean, index) => `${labels[index]} ${formatFigure(mean)}`).join(', ')}`,
  );
  const chart = renderSvg(
    bottom + 22,
    `${title}. ${descriptions.join('; ')}`,
    renderVerticalGrid(x, bottom),
    terms.map(({ term, means }, index) =>
      s(
        'g',
        { transform: `translate(0 ${index * rowHeight})` },
        s('title', descriptions[index]),
        s(
          'text.end',
          { x: LEFT - 6, y: rowHeight / 2 + 4 },
          term.length > MAX_TERM_LENGTH ? `${term.slice(0, MAX_TERM_LENGTH - 1)}…` : term,
        ),
        means.map((mean, label) =>
          s(`rect.series-${label % 8}`, {
            x: LEFT,
            y: GAP / 2 + label * BAR_HEIGHT,
            width: x.toPixel(mean) - LEFT,
            height: BAR_HEIGHT,
          }),
        ),
      ),
    ),
  );
  return renderFigure(
    title,
    chart,
    h(
      'ul.legend',
      labels.map((name, index) => h(`li.series-${index % 8}`, name)),
    ),
  );
}
