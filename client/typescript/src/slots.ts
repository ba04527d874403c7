// Bounds how many calls are under way, and how long each attempt may take.

import { wait } from "./attempts.js";

/** How long a healthy server may take to answer. */
export const SILENCE_MS = 3000;

const STUCK_MS = 250;

/** One call's claim. */
export interface Slot {
  sent: number;
}

/**
 * A semaphore that serves calls in the order in which they came.
 *
 * A call loses its slot if it is stuck: it has waited for a while, and a call that was sent later
 * has been answered. So calls to one silent server leave room for the others, while a service that
 * is slow for everyone gets no more than `count` calls.
 */
export class Slots {
  private readonly holders = new Set<Slot>();
  private readonly queue = new Map<Slot, () => void>();
  private newestAnswered = 0;
  private latencyMs = 0;

  constructor(private readonly count: number) {}

  /** The time for an attempt. It grows when all calls are slow, as retries add load. */
  get patienceMs(): number {
    return Math.max(SILENCE_MS, 3 * this.latencyMs);
  }

  /** Waits for up to that long, unless the slot is held. Call `release` even if it fails. */
  async take(slot: Slot, ms: number, signal: AbortSignal): Promise<boolean> {
    if (this.holders.delete(slot) || this.holders.size < this.count) this.hold(slot);
    else this.queue.set(slot, () => {});
    const end = performance.now() + ms;
    for (this.handOut(); this.queue.has(slot); this.handOut()) {
      const leftMs = end - performance.now();
      if (leftMs <= 0 || signal.aborted) return false;
      // Those who wait look for stuck calls, each less often in a long queue.
      const intervalMs = STUCK_MS * (1 + this.queue.size / this.count);
      await wait(Math.min(leftMs, intervalMs), signal, (wake) => this.queue.set(slot, wake));
    }
    return true;
  }

  /** Learns from an attempt that was answered, or that ran out of time. */
  note({ sent }: Slot, answered: boolean): void {
    if (sent < this.newestAnswered) return;
    this.latencyMs = performance.now() - sent;
    if (answered) this.newestAnswered = sent;
  }

  release(slot: Slot): void {
    this.holders.delete(slot);
    this.queue.delete(slot);
    this.handOut();
  }

  private hold(slot: Slot): void {
    slot.sent = performance.now();
    this.holders.add(slot);
  }

  private handOut(): void {
    for (const [slot, wake] of this.queue) {
      const [oldest] = this.holders;
      if (oldest && this.holders.size >= this.count) {
        const overdue = performance.now() - Math.max(STUCK_MS, 3 * this.latencyMs);
        if (oldest.sent >= Math.min(this.newestAnswered, overdue)) return;
        this.holders.delete(oldest);
      }
      this.queue.delete(slot);
      this.hold(slot);
      wake();
    }
  }
}
