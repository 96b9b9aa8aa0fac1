<script lang="ts">
  import { noteTitles } from '../../../shared/coding.ts';
  import type { api, Output } from '../../api.ts';

  interface Props {
    details: Output<typeof api.icd.describe>;
    onbrowse: (code: string) => void;
  }

  const { details, onbrowse }: Props = $props();

  /** Ordered from the code up to the root, so that the most specific notes come first. */
  const notes = $derived(
    (details?.lineage ?? []).toReversed().flatMap(({ code, notes = {} }) =>
      noteTitles.flatMap(([kind, title]) => {
        const heading = code === details?.code ? title : `${title} · at ${code}`;
        return notes[kind]?.length ? [{ heading, lines: notes[kind] }] : [];
      }),
    ),
  );
  const groups = $derived(details?.terms.length ? [{ heading: 'Also called', lines: details.terms }, ...notes] : notes);
</script>

<!-- svelte-ignore a11y_no_noninteractive_tabindex (it scrolls by the arrow keys) -->
<section class="stack" aria-label="Hierarchy and notes" tabindex="0">
  {#if details}
    <div>
      {#each details.lineage.slice(0, -1) as { code, title } (code)}
        <button class="quiet muted small" {title} onclick={() => onbrowse(code)}>
          <span class="clipped">{code} {title}</span>
        </button>
      {/each}
      <h3>{details.code} {details.title}</h3>
    </div>
    {#each groups as { heading, lines } (heading)}
      <div>
        <h4 class="caption">{heading}</h4>
        <ul class="small">
          {#each lines as line, index (index)}<li>{line}</li>{/each}
        </ul>
      </div>
    {/each}
  {/if}
</section>

<style>
  section {
    padding-left: 16px;
    border-left: 1px solid var(--line);
    overflow-y: auto;
  }

  button.quiet {
    display: flex;
    max-width: 100%;
    min-height: 24px;
    padding: 0;
    font-size: 12px;
    font-weight: 400;
  }

  h3 {
    margin-top: 4px;
  }

  h4 {
    margin: 0 0 2px;
  }

  ul {
    padding-left: 16px;
  }
</style>
