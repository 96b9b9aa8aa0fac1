import { formatEstimate, NONE, NONE_NAME } from '../../../../../shared/evaluation.ts';
import { formatCount } from '../../../../../shared/format.ts';
import { describeCard, formatTerm, type ListedModel } from '../../../../../shared/models.ts';
import { getLabelName } from '../../../../../shared/task.ts';
import type { Terminal } from '../../terminal.ts';
import { formatTable } from '../../text.ts';

const MAX_DISPLAYED_TERMS = 8;

/** Prints a model's config, data and top terms, with label names in place of ids. */
export async function printModel(terminal: Terminal, model: ListedModel): Promise<void> {
  const { task } = await terminal.api.projects.overview();
  const labels = model.labels.map(({ id, ...rest }) => ({
    name: id === NONE ? NONE_NAME : getLabelName(task, id),
    ...rest,
  }));
  const { frozen } = model;
  const parts = [
    formatTable([
      ['Model', model.name],
      ...describeCard(model),
      ...(frozen?.routing ?? []).map((rule) => ['Routing', rule]),
    ]),
    formatTable([
      ['Label', 'Documents', 'Top terms'],
      ...labels.map(({ name, documents, topTerms }) => [
        name,
        formatCount(documents),
        topTerms
          .slice(0, MAX_DISPLAYED_TERMS)
          .map(({ term }) => formatTerm(term))
          .join(', '),
      ]),
    ]),
  ];
  if (frozen) {
    const metricsTable = formatTable(frozen.headlines.map(([title, estimate]) => [title, formatEstimate(estimate)]));
    parts.push(`Frozen on ${frozen.at.slice(0, 10)}. ${frozen.evaluated}\n${metricsTable}`.trim());
  }
  terminal.print({ ...model, labels }, parts.join('\n\n'));
}
