// Keeping what the page shows up to date, through outages.

import { useEffect, useState } from "preact/hooks";
import { isTemporary } from "./refusals.ts";

export interface Live<T> {
  /** The latest value. It stays while the connection is broken. */
  value?: T;
  reconnecting?: boolean;
  /** A refusal that trying again will not mend. */
  error?: unknown;
}

/** What a source passes to its calls and watches, as their options. */
export interface Link {
  signal: AbortSignal;
  onConnection: (connected: boolean) => void;
}

/** Yields how things stand. */
type Source<T> = (link: Link) => AsyncIterable<T>;

/** With these, the client notices within five seconds that a stream has stalled. */
export const HEARTBEAT = { seconds: 2n };

/**
 * Without TLS a browser allows only six connections to a host, for all its tabs together. So a
 * hidden tab does not hold its stream open, but looks in now and then.
 */
export const mustLetGo = () => document.hidden;

export const sleep = (ms: number) => new Promise((resolve) => setTimeout(resolve, ms));

// A browser may keep a page for its Back button, and the page's connections with it. So a page
// that is left ends its calls, and starts afresh if it is shown again.
const page = new AbortController();
addEventListener("pagehide", () => page.abort());
addEventListener("pageshow", (event) => event.persisted && location.reload());

/** Follows a source to its end. It starts again after an outage, and when an input changes. */
export function useLive<T>(source: Source<T> | undefined, inputs: unknown[]): Live<T> {
  const [state, setState] = useState<Live<T>>({});
  useEffect(() => {
    const stop = new AbortController();
    const signal = AbortSignal.any([stop.signal, page.signal]);
    const show = (change: Live<T>) => {
      if (!signal.aborted) setState(({ value }) => ({ value, ...change }));
    };
    if (source) follow(source, signal, show);
    return () => stop.abort();
  }, inputs);
  return state;
}

async function follow<T>(source: Source<T>, signal: AbortSignal, show: (change: Live<T>) => void) {
  const onConnection = (connected: boolean) => show({ reconnecting: !connected });
  while (!signal.aborted) {
    try {
      for await (const value of source({ signal, onConnection })) show({ value });
      return;
    } catch (error) {
      if (!isTemporary(error)) return show({ error });
      onConnection(false);
      await sleep(500 + 500 * Math.random());
    }
  }
}

/** A source that reads until it has an answer. */
export function once<T>(read: (signal: AbortSignal) => Promise<T>): Source<T> {
  return async function* ({ signal }) {
    yield await read(signal);
  };
}

/** A source that reads again after each pause. */
export function polling<T>(read: (signal: AbortSignal) => Promise<T>, pauseMs: number): Source<T> {
  return async function* ({ signal }) {
    for (; !signal.aborted; await sleep(pauseMs)) yield await read(signal);
  };
}
