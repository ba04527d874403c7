// Keeping a stream open.

import { type Duration, durationFromMs, durationMs } from "@bufbuild/protobuf/wkt";
import type { CallOptions as SendOptions } from "@connectrpc/connect";
import { Attempts } from "./attempts.js";
import type { CallOptions, Connection } from "./connection.js";
import { isBusy, isOutage, Refusal } from "./refusal.js";
import { SILENCE_MS } from "./slots.js";

export interface WatchOptions extends CallOptions {
  /** Called with false when the watch has lost its connection, and with true when it has it back. */
  onConnection?: ((connected: boolean) => void) | undefined;
}

/** Behind a proxy, only a message shows that the server is still there. */
export const QUIET_MS = 5000;

/** Asks for as many heartbeats as the library needs, and picks those that the caller wants. */
export class Heartbeats {
  readonly intervalMs: number;
  private readonly every: number;
  private inARow = 0;

  constructor(request: { heartbeat?: Duration | undefined }) {
    const wantedMs = request.heartbeat ? durationMs(request.heartbeat) : 0;
    this.every = wantedMs && Math.max(1, Math.ceil(wantedMs / QUIET_MS));
    this.intervalMs = wantedMs ? Math.floor(wantedMs / this.every) : QUIET_MS;
    request.heartbeat = durationFromMs(this.intervalMs);
  }

  isSpare({ heartbeat }: { heartbeat: boolean }): boolean {
    this.inARow = heartbeat ? this.inARow + 1 : 0;
    return heartbeat && (!this.every || this.inARow % this.every !== 0);
  }
}

/**
 * Yields the messages of `open`, which are at most `quietMs` apart, and calls it again when it breaks.
 * It outlasts any outage, but gives up after the timeout if the client has never reached the service.
 */
export async function* reopening<Message>(
  connection: Connection,
  options: WatchOptions,
  quietMs: number,
  open: (options: SendOptions) => AsyncIterable<Message>,
): AsyncGenerator<Message, void> {
  const silenceMs = Math.max(0, quietMs) + SILENCE_MS;
  const limited = new Attempts(connection.timeFor(options));
  let endless = new Attempts(Number.POSITIVE_INFINITY);
  let begun = false;
  let lost = false;
  let renewed = false;
  let stream = new AbortController();
  const giveUp = () => stream.abort(new Error("the server has stopped answering"));
  const reportBack = () => {
    // Queued, so that an error in the callback is not taken for a broken stream.
    if (lost) queueMicrotask(() => options.onConnection?.(true));
    lost = false;
  };
  // A resumed stream may be quiet for a while. A status among its headers means that it was refused.
  const onHeader = (header: Headers) => header.has("grpc-status") || reportBack();
  const [stop, unlink] = connection.link(options.signal);
  stop.addEventListener("abort", giveUp);
  try {
    for (;;) {
      const credentials = connection.credentials.headers();
      const headers = await credentials;
      stop.throwIfAborted();
      stream = new AbortController();
      const opened = performance.now();
      let silence = setTimeout(giveUp, silenceMs);
      let refusal: Refusal;
      try {
        for await (const message of open({ headers, signal: stream.signal, onHeader })) {
          // The time that the reader takes over a message is not the server's silence.
          clearTimeout(silence);
          connection.hasReachedService = true;
          reportBack();
          [begun, renewed] = [true, false];
          yield message;
          stop.throwIfAborted();
          silence = setTimeout(giveUp, silenceMs);
        }
        return;
      } catch (error) {
        stop.throwIfAborted();
        refusal = Refusal.from(error);
      } finally {
        clearTimeout(silence);
        stream.abort();
      }
      if (!renewed && connection.credentials.renew(refusal, credentials)) {
        renewed = true;
        continue;
      }
      // A watch that had begun either fell behind, or its old stream still counts against a cap.
      const crowded = begun && refusal.reason === "LIMIT_REACHED";
      if (!isOutage(refusal) && !isBusy(refusal) && !crowded) throw refusal;
      if (!lost) options.onConnection?.(false);
      lost = true;
      // After a stream that lasted, the pauses start short again.
      if (performance.now() - opened > 1000) endless = new Attempts(Number.POSITIVE_INFINITY);
      const attempts = connection.hasReachedService ? endless : limited;
      if (!(await attempts.pause(stop))) throw refusal;
    }
  } finally {
    unlink();
  }
}
