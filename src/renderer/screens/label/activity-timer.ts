/** A longer gap between two input events is idle time, and is excluded entirely. */
const IDLE_TIMEOUT_MS = 90_000;

/** Measures an annotator's active time on one document. Times are wall-clock milliseconds. */
export class ActivityTimer {
  #activeMs = 0;
  #lastActivityAt: number | undefined;

  restart(now: number): void {
    this.#activeMs = 0;
    this.#lastActivityAt = now;
  }

  /** Records a key press, pointer move or scroll at `now`. */
  touch(now: number): void {
    const gapMs = now - (this.#lastActivityAt ?? now);
    if (gapMs > 0 && gapMs <= IDLE_TIMEOUT_MS) this.#activeMs += gapMs;
    this.#lastActivityAt = now;
  }

  /** Call when the screen unmounts or the window loses the focus. */
  pause(now: number): void {
    this.touch(now);
    this.#lastActivityAt = undefined;
  }

  seconds(now: number): number {
    this.touch(now);
    return Math.round(this.#activeMs / 100) / 10;
  }
}
