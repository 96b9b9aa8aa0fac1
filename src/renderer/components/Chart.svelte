<script lang="ts" module>
  import { chartStyle } from '../../shared/charts/style.ts';

  const sheet = new CSSStyleSheet();
  sheet.replaceSync(chartStyle);
  document.adoptedStyleSheets.push(sheet);
</script>

<script lang="ts">
  import { toDom } from 'hast-util-to-dom';
  import type { Markup } from '../../shared/charts/frame.ts';

  interface Props {
    /** The output of a render function in `shared/charts`. */
    markup: Markup;
    /** Called when a matrix's `cellButton` is pressed. */
    onpick?: (row: number, column: number) => void;
  }

  let { markup, onpick }: Props = $props();

  function renderChart(host: HTMLElement): void {
    host.replaceChildren(toDom(markup));
    for (const button of host.querySelectorAll('button')) {
      button.onclick = () => onpick?.(Number(button.dataset.row), Number(button.dataset.column));
    }
  }
</script>

<div {@attach renderChart}></div>

<style>
  div {
    min-width: 0;
  }
</style>
