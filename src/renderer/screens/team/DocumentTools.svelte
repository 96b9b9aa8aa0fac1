<script lang="ts">
  import BookOpen from '@lucide/svelte/icons/book-open';
  import History from '@lucide/svelte/icons/history';
  import { useKeys } from '../../state/keys.svelte.ts';
  import GuidelinesDialog from './GuidelinesDialog.svelte';
  import HistoryDialog from './HistoryDialog.svelte';
  import RemoveDialog from './RemoveDialog.svelte';

  interface Props {
    document: { row: number; id: string; text: string };
    removable?: boolean;
    hideNames?: boolean;
  }

  const { document, removable = false, hideNames = false }: Props = $props();
  let openDialog = $state<'guidelines' | 'history' | 'removal'>();
  const closeDialog = (): void => (openDialog = undefined);

  useKeys('Looking up', [
    { keys: ['g'], title: 'Show the guidelines', run: () => (openDialog = 'guidelines') },
    { keys: ['h'], title: 'Show this document’s history', run: () => (openDialog = 'history') },
  ]);
</script>

<button class="quiet muted" aria-label="Guidelines" title="Guidelines (G)" onclick={() => (openDialog = 'guidelines')}>
  <BookOpen size={16} />
</button>
<button class="quiet muted" aria-label="History" title="History (H)" onclick={() => (openDialog = 'history')}>
  <History size={16} />
</button>

{#if openDialog === 'guidelines'}
  <GuidelinesDialog onclose={closeDialog} />
{:else if openDialog === 'history'}
  <HistoryDialog
    {document}
    {hideNames}
    onclose={closeDialog}
    onremove={removable ? () => (openDialog = 'removal') : undefined}
  />
{:else if openDialog === 'removal'}
  <RemoveDialog {document} onclose={closeDialog} />
{/if}
