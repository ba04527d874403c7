import { useEffect, useState } from "preact/hooks";
import { HEARTBEAT_SECONDS, infoOf } from "../shared/calls.ts";
import { backOff, isPassing } from "./clients.ts";

const SILENCE_MS = 2.5 * HEARTBEAT_SECONDS * 1000;

export interface Streamed<T> {
  /** The latest value. It stays while the stream is broken. */
  value?: T;
  reconnecting?: boolean;
  /** A refusal that trying again will not mend. */
  error?: unknown;
}

type Open<T> = (signal: AbortSignal) => AsyncIterable<T>;

/**
 * Follows a stream to its end, and opens it again whenever it breaks or falls silent. The stream
 * must open with how things stand, and yield at every heartbeat. Keep `open` the same function.
 */
export function useStream<T>(open: Open<T> | undefined): Streamed<T> {
  const [state, setState] = useState<Streamed<T>>({});
  const visible = useVisible();
  useEffect(() => {
    if (!open || !visible) return;
    const stop = new AbortController();
    follow(open, stop.signal, (change) => setState(({ value }) => ({ value, ...change })));
    return () => stop.abort();
  }, [open, visible]);
  return state;
}

async function follow<T>(open: Open<T>, stop: AbortSignal, show: (change: Streamed<T>) => void) {
  for (let failures = 0; !stop.aborted; failures++) {
    const attempt = new AbortController();
    const giveUpSoon = () => setTimeout(() => attempt.abort(), SILENCE_MS);
    let silence = giveUpSoon();
    let opened = false;
    try {
      for await (const value of open(AbortSignal.any([stop, attempt.signal]))) {
        clearTimeout(silence);
        silence = giveUpSoon();
        opened = true;
        failures = 0;
        show({ value });
      }
      return;
    } catch (error) {
      if (stop.aborted) return;
      const tokenRanOut = opened && infoOf(error)?.reason === "BAD_CREDENTIALS";
      if (!isPassing(error) && !tokenRanOut) return show({ error });
      show({ reconnecting: true });
    } finally {
      clearTimeout(silence);
      attempt.abort();
    }
    await backOff(failures);
  }
}

/** Without TLS a browser allows six connections to a host, so a hidden tab gives up its streams. */
function useVisible(): boolean {
  const [visible, setVisible] = useState(!document.hidden);
  useEffect(() => {
    const update = () => setVisible(!document.hidden);
    document.addEventListener("visibilitychange", update);
    return () => document.removeEventListener("visibilitychange", update);
  }, []);
  return visible;
}
