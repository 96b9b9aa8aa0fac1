<script lang="ts">
  import type { Replacement } from '../state/replacement.svelte.ts';
  import Dialog from './Dialog.svelte';

  const { replacement }: { replacement: Replacement } = $props();
  const paths = $derived(replacement.question?.paths ?? []);
  const cancel = (): void => replacement.question?.answer(false);
</script>

{#if paths.length}
  <Dialog title={paths.length > 1 ? 'Replace these files?' : 'Replace this file?'} onclose={cancel}>
    <p class="notice">{paths.join('\n')}</p>
    <div class="row end">
      <button onclick={cancel}>Cancel</button>
      <button class="danger" onclick={() => replacement.question?.answer(true)}>Replace</button>
    </div>
  </Dialog>
{/if}
