<script lang="ts">
  import { api } from '../../api.ts';
  import { session } from '../../state/session.svelte.ts';
</script>

<!-- Not a dialog, because an annotator's next key press would dismiss that unread. -->
{#if session.notice}
  <aside class="notice warning row" aria-label="Notice">
    <p class="grow" role="alert">{session.notice}</p>
    <button onclick={() => api.session.dismissNotice()}>Dismiss</button>
  </aside>
{/if}

<style>
  aside {
    position: fixed;
    bottom: 44px;
    left: 14px;
    z-index: 10;
    gap: 16px;
    /* Does not cover the decision panel. */
    width: min(720px, 100vw - 370px);
    border: 1px solid;
    box-shadow: var(--shadow);
  }
</style>
