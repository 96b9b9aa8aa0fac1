import { h } from 'hastscript';
import { formatCount } from '../format.ts';
import { renderFigure, type Markup, renderScrollRegion } from './frame.ts';

export interface MatrixCell {
  text: string;
  /** The shading intensity, from 0 to 1. */
  heat: number;
  /** Shades it as an error. */
  wrong?: boolean;
  /** Whether it has documents to open. */
  opens?: boolean;
}

export interface Matrix {
  title: string;
  /** Says what rows and columns are, such as "Gold ↓ Suggested →". */
  corner: string;
  rows: string[];
  columns: string[];
  /** By row, then by column. */
  cells: (MatrixCell | null)[][];
}

/** Makes the button or link that opens a cell's documents. */
export type CellLinkRenderer = (row: number, column: number, text: string, description: string) => Markup;

/** The window's `CellLinkRenderer`. `<Chart onpick>` reports which button was pressed. */
export const renderCellButton: CellLinkRenderer = (row, column, text, description) =>
  h('button', { type: 'button', dataRow: row, dataColumn: column, ariaLabel: description }, text);

/** Renders a heat map as an HTML table, so that it is accessible to screen readers and without colour. */
export function renderMatrixChart(
  { title, corner, rows, columns, cells }: Matrix,
  renderLink?: CellLinkRenderer,
): Markup {
  const renderCell = (cell: MatrixCell | null, row: number, column: number): Markup => {
    if (!cell) return h('td');
    const { text, heat, wrong, opens } = cell;
    const content =
      opens && renderLink ? renderLink(row, column, text, `${text}: ${rows[row]}, ${columns[column]}`) : text;
    return h(`td.heat-${Math.ceil(Math.max(heat, 0) * 5)}${wrong ? '.wrong' : ''}`, content);
  };
  const head = h(
    'tr',
    h('td.corner', corner),
    columns.map((name) => h('th', { scope: 'col' }, name)),
  );
  const body = cells.map((line, row) =>
    h(
      'tr',
      h('th', { scope: 'row' }, rows[row]),
      line.map((cell, column) => renderCell(cell, row, column)),
    ),
  );
  return renderFigure(title, renderScrollRegion(title, h('table.matrix', h('thead', head), h('tbody', body))));
}

/** Returns cells for `counts`, shaded by their fraction of the row total. By default, off-diagonal cells are errors. */
export function buildCountCells(
  counts: number[][],
  isWrong = (row: number, column: number): boolean => row !== column,
): MatrixCell[][] {
  return counts.map((line, row) => {
    const total = line.reduce((sum, count) => sum + count, 0);
    return line.map((count, column) => ({
      text: formatCount(count),
      heat: count && count / total,
      wrong: isWrong(row, column),
      opens: count > 0,
    }));
  });
}
