// One call, with its retries.

import { type Client, Code, type CallOptions as SendOptions } from "@connectrpc/connect";
import type { Attempts } from "./attempts.js";
import { Credentials, type Token } from "./credentials.js";
import type { GameService } from "./gen/index.js";
import { isBusy, isOutage, outcome, Refusal } from "./refusal.js";
import { type Slot, Slots } from "./slots.js";

export interface Options {
  /**
   * An API key or a seat token. A function is called for the first one, and again whenever the
   * server refuses the last, so that calls and watches go on after a token has expired.
   */
  token?: Token | undefined;
  /** The time for a call with all its retries. The default is 10 s. */
  timeoutMs?: number | undefined;
  /** How many calls are under way at once, while others wait. The default is 64. */
  maxCalls?: number | undefined;
}

export interface CallOptions {
  /** Stops the call, which then throws the signal's reason. */
  signal?: AbortSignal | undefined;
  /** Replaces the client's `timeoutMs` for this call. */
  timeoutMs?: number | undefined;
}

/** Makes one attempt. The server may hold its reply back for `heldMs`. */
type Send<Response> = (options: SendOptions, heldMs: number) => Promise<Response>;

const NOT_SENT = "LIMIT_REACHED: the service is too busy, so the call was not sent";

function positive(name: string, value: number): number {
  if (value > 0 && value < 2 ** 31) return value;
  throw new RangeError(`${name} must be above 0 and below 2^31, but is ${value}`);
}

export class Connection {
  readonly credentials: Credentials;
  /** Whether the service has ever answered, which shows that the address is right. */
  hasReachedService = false;
  private readonly timeoutMs: number;
  private readonly slots: Slots;
  private readonly underWay = new Set<() => void>();
  private closed = false;

  constructor(
    readonly stub: Client<typeof GameService>,
    { token, timeoutMs = 10_000, maxCalls = 64 }: Options,
  ) {
    this.credentials = new Credentials(token);
    this.timeoutMs = positive("timeoutMs", timeoutMs);
    this.slots = new Slots(positive("maxCalls", maxCalls));
  }

  close(): void {
    this.closed = true;
    for (const stop of this.underWay) stop();
  }

  timeFor(options: CallOptions): number {
    return positive("timeoutMs", options.timeoutMs ?? this.timeoutMs);
  }

  /**
   * A signal that the caller's signal or `close` aborts, and the function that lets go of it.
   * `AbortSignal.any` would leak a little with each call on Node 20.
   */
  link(given: AbortSignal | undefined): [AbortSignal, () => void] {
    const controller = new AbortController();
    const stop = () =>
      controller.abort(
        given?.aborted ? given.reason : new Refusal(Code.Canceled, "", "the client is closed"),
      );
    if (this.closed || given?.aborted) stop();
    this.underWay.add(stop);
    given?.addEventListener("abort", stop);
    const unlink = () => {
      this.underWay.delete(stop);
      given?.removeEventListener("abort", stop);
    };
    return [controller.signal, unlink];
  }

  /**
   * Repeats `send` until it succeeds, is refused for good, or its time is up. If the server may hold
   * the reply back for `heldMs`, the call takes no slot.
   */
  async call<Response>(
    send: Send<Response>,
    attempts: Attempts,
    signal: AbortSignal,
    heldMs = 0,
  ): Promise<Response> {
    const { slots } = this;
    const slot: Slot = { sent: 0 };
    const began = performance.now();
    let patienceMs = attempts.repeats ? 0 : Number.POSITIVE_INFINITY;
    let stillHeldMs = heldMs;
    let renewed = false;
    try {
      for (;;) {
        const credentials = this.credentials.headers();
        const headers = await credentials;
        // A call that is sent has half its time left, so that it can succeed.
        const mayGo = heldMs > 0 || (await slots.take(slot, attempts.leftMs / 2, signal));
        signal.throwIfAborted();
        if (!mayGo) throw new Refusal(Code.ResourceExhausted, "LIMIT_REACHED", NOT_SENT);
        patienceMs = Math.max(patienceMs, slots.patienceMs);
        let refusal: Refusal;
        try {
          const timeoutMs = Math.min(attempts.leftMs, Math.ceil(stillHeldMs + patienceMs));
          const response = await send({ headers, signal, timeoutMs }, stillHeldMs);
          this.hasReachedService = true;
          if (!heldMs) slots.note(slot, true);
          return response;
        } catch (error) {
          refusal = Refusal.from(error);
        }
        attempts.note(refusal);
        signal.throwIfAborted();
        if (refusal.code === Code.DeadlineExceeded) {
          patienceMs *= 2;
          if (!heldMs) slots.note(slot, false);
        }
        // The retry of an attempt that hung takes its place, and so adds nothing to the load.
        if (performance.now() - slot.sent < 1000) slots.release(slot);
        if (!renewed && this.credentials.renew(refusal, credentials)) renewed = true;
        else if (!isOutage(refusal) && !isBusy(refusal)) throw refusal;
        else if (!(await attempts.pause(signal))) throw refusal;
        stillHeldMs = Math.max(0, Math.floor(began + heldMs - performance.now()));
      }
    } catch (error) {
      throw error instanceof Refusal ? outcome(error, attempts.doubt) : error;
    } finally {
      slots.release(slot);
    }
  }
}
