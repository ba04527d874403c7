// What a call remembers from one attempt to the next.

import { isOutage, type Refusal, wasNotSent } from "./refusal.js";

/** Waits for that time, or until `wakeUp` calls the function that it is given. */
export function wait(ms: number, signal: AbortSignal, wakeUp?: (wake: () => void) => void) {
  return new Promise<void>((resolve) => {
    const wake = () => {
      clearTimeout(timer);
      signal.removeEventListener("abort", wake);
      resolve();
    };
    const timer = setTimeout(wake, signal.aborted ? 0 : ms);
    signal.addEventListener("abort", wake);
    wakeUp?.(wake);
  });
}

export class Attempts {
  /** The failure of the last attempt at a write that may have had its effect. */
  doubt: Refusal | undefined;
  writes = false;
  repeats = true;
  private longestPauseMs = 20;
  private readonly end: number;

  constructor(timeoutMs: number) {
    this.end = performance.now() + timeoutMs;
  }

  get leftMs(): number {
    return Math.max(1, Math.ceil(this.end - performance.now()));
  }

  note(refusal: Refusal): void {
    if (this.writes && isOutage(refusal) && !wasNotSent(refusal)) this.doubt = refusal;
  }

  /** Pauses are random, and double up to 0.5 s. False at once if no further attempt is to follow. */
  async pause(signal: AbortSignal): Promise<boolean> {
    const ms = this.longestPauseMs * (0.5 + Math.random() / 2);
    this.longestPauseMs = Math.min(2 * this.longestPauseMs, 500);
    if (!this.repeats || ms + 50 > this.leftMs) return false;
    await wait(ms, signal);
    signal.throwIfAborted();
    return true;
  }
}
