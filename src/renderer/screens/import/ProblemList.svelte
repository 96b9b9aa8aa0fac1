<script lang="ts">
  import { formatCount } from '../../../shared/format.ts';
  import type { ImportState, Summary } from './importing.svelte.ts';

  const { importing, problems, total }: { importing: ImportState; problems: Summary['problems']; total: number } =
    $props();
</script>

<!-- svelte-ignore a11y_no_noninteractive_tabindex (it scrolls, so the keyboard must reach it) -->
<ul class="plain-list small" tabindex="0" aria-label="Records with a problem">
  {#each problems as problem (problem)}
    <li>
      <span class="tag">{problem.kind}</span>
      {importing.stripDirectory(problem.place)}: <span class="muted">{importing.stripDirectory(problem.cause)}</span>
    </li>
  {/each}
  {#if total > problems.length}<li class="muted">And {formatCount(total - problems.length)} more.</li>{/if}
</ul>

<style>
  ul {
    max-height: 180px;
    padding: 6px 10px;
    border: 1px solid var(--line);
    border-radius: var(--radius);
    overflow-y: auto;
    overflow-wrap: anywhere;
  }

  li {
    padding-block: 2px;
  }
</style>
