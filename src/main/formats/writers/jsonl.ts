import { getExportColumns, formatJsonLines, mapPages } from './rows.ts';
import type { Writer } from './source.ts';

export const write: Writer = (source) => {
  const columns = getExportColumns(source);
  return { content: mapPages(source, (records) => formatJsonLines(columns, records)) };
};
