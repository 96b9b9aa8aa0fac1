<script lang="ts">
  import type { Snippet } from 'svelte';

  interface Props {
    title: string;
    /** One sentence on what the screen is for. */
    description?: string;
    /** For tables of many columns. */
    wide?: boolean;
    /** Controls beside the title. */
    actions?: Snippet;
    children: Snippet;
  }

  const { title, description, wide = false, actions, children }: Props = $props();
</script>

<!-- svelte-ignore a11y_no_noninteractive_tabindex (it scrolls, so the keyboard must reach it) -->
<section class="page" tabindex="0" aria-label={title}>
  <div class="stack" style:max-width="{wide ? 1240 : 960}px">
    <div class="row">
      <div class="grow">
        <h1>{title}</h1>
        {#if description}<p class="muted">{description}</p>{/if}
      </div>
      {@render actions?.()}
    </div>
    {@render children()}
  </div>
</section>

<style>
  .page {
    position: relative;
    height: 100%;
    padding: clamp(12px, 3vh, 24px) clamp(14px, 2vw, 28px) 32px;
    scroll-padding-block: 16px min(140px, 20vh);
    overflow-y: auto;
    outline-offset: -2px;
    scrollbar-gutter: stable;
  }

  .stack {
    gap: 16px;
    margin: 0 auto;
  }
</style>
