<script lang="ts">
  import type { Snippet } from 'svelte';
  import SideBySide from '../../components/SideBySide.svelte';

  /** A long page, whose sections are listed beside it. */
  const { children }: { children: Snippet } = $props();
  let sections = $state.raw<HTMLElement[]>([]);
  let activeIndex = $state(0);

  function observeSections(host: HTMLElement): () => void {
    const updateSections = (): unknown => (sections = [...host.querySelectorAll<HTMLElement>('section.card')]);
    const observer = new MutationObserver(updateSections);
    observer.observe(host, { childList: true, subtree: true });
    updateSections();
    return () => observer.disconnect();
  }

  function showSection(index: number): void {
    activeIndex = index;
    sections[index].tabIndex = -1;
    sections[index].focus({ preventScroll: true });
    sections[index].scrollIntoView();
  }

  /**
   * `activeIndex` changes only when its section leaves the viewport, because the last sections cannot scroll to the
   * top.
   */
  function updateActiveSection({ currentTarget }: Event): void {
    const { top, bottom } = (currentTarget as HTMLElement).getBoundingClientRect();
    const inView = sections
      .map((section) => section.getBoundingClientRect())
      .map((box) => box.bottom > top + 60 && box.top < bottom - 60);
    if (!inView[activeIndex]) activeIndex = inView.indexOf(true);
  }

  const parts = $derived(
    sections.map((section, index) => ({
      title: section.querySelector('h2')?.textContent ?? '',
      current: index === activeIndex,
      show: () => showSection(index),
    })),
  );
</script>

<SideBySide label="Sections" {parts}>
  <div onscrollcapture={updateActiveSection} {@attach observeSections}>{@render children()}</div>
</SideBySide>
