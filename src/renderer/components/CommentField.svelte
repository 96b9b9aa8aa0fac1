<script lang="ts">
  import { useKeys } from '../state/keys.svelte.ts';

  /** `onleave` is called on Enter or Escape, and should move the focus. */
  let { value = $bindable(), onleave }: { value: string; onleave: () => void } = $props();
  let field: HTMLTextAreaElement;

  function handleKeydown(event: KeyboardEvent): void {
    if (event.isComposing || !(event.key === 'Escape' || (event.key === 'Enter' && !event.shiftKey))) return;
    event.preventDefault();
    onleave();
  }

  useKeys('Deciding', [
    { keys: ['c'], title: 'Write a comment, which is saved with the decision', run: () => field.focus() },
  ]);
</script>

<textarea
  rows="1"
  maxlength="10000"
  aria-label="Comment"
  placeholder="Comment (C)"
  bind:this={field}
  bind:value
  onkeydown={handleKeydown}></textarea>

<style>
  textarea {
    flex: none;
    max-height: 120px;
    field-sizing: content;
    resize: none;
  }
</style>
