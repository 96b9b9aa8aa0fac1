<script lang="ts">
  import X from '@lucide/svelte/icons/x';
  import type { Snippet } from 'svelte';

  /** `children` follows the quote. */
  const { quote, onremove, children }: { quote: string; onremove: () => void; children?: Snippet } = $props();
  const MAX_QUOTE_LENGTH = 200;
  const excerpt = $derived(quote.slice(0, MAX_QUOTE_LENGTH));
</script>

<span class="row">
  <q class="grow clipped" title={excerpt}>{excerpt}</q>
  {@render children?.()}
  <button class="quiet muted" aria-label="Remove “{excerpt}”" title="Remove" onclick={onremove}><X size={14} /></button>
</span>

<style>
  q {
    font: 15px var(--serif);
  }

  button {
    flex: none;
    min-height: 24px;
    padding: 0 4px;
  }
</style>
