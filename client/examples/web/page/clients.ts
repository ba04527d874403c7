// The page's two lines: to its own backend, and with a token straight to the referee.

import {
  type Client,
  Code,
  ConnectError,
  createClient,
  createContextKey,
  createContextValues,
  type Interceptor,
} from "@connectrpc/connect";
import { createConnectTransport, createGrpcWebTransport } from "@connectrpc/connect-web";
import { SiteService } from "../gen/site/v1/site_pb.js";
import { GameService } from "../gen/tictactoe/v1/game_service_pb.js";
import { bearer, infoOf } from "../shared/calls.ts";

const TRIES = 8;
const TRY_MS = 8000;

/** Whether the same call may succeed later: nobody refused it, or only for now. */
export function isPassing(error: unknown): boolean {
  const { code } = ConnectError.from(error);
  return !infoOf(error) || code === Code.Unavailable || code === Code.ResourceExhausted;
}

/** Waits longer after each failure, and unevenly, so that pages do not all return at once. */
export function backOff(failures: number): Promise<void> {
  const ms = Math.min(250 * 2 ** failures, 3000) * (0.5 + Math.random() / 2);
  return new Promise((resolve) => setTimeout(resolve, ms));
}

const RETRIES = createContextKey(true);

/** Options for a call that is part of a stream, whose reader does the retrying and says so. */
export const once = (signal: AbortSignal) => ({
  signal,
  contextValues: createContextValues().set(RETRIES, false),
});

/** Sends a call again unchanged. A write has its request id, so it still happens only once. */
const retry: Interceptor = (next) => async (request) => {
  if (request.stream || !request.contextValues.get(RETRIES)) return next(request);
  for (let tries = 1; ; tries++) {
    const signal = AbortSignal.any([request.signal, AbortSignal.timeout(TRY_MS)]);
    try {
      return await next({ ...request, signal });
    } catch (error) {
      if (!isPassing(error) || tries === TRIES || request.signal.aborted) throw error;
      await backOff(tries);
    }
  }
};

export const site = createClient(
  SiteService,
  createConnectTransport({ baseUrl: "/", interceptors: [retry] }),
);

export type Referee = Client<typeof GameService>;

export function connectReferee(baseUrl: string, token: string): Referee {
  const interceptors = [retry, bearer(token)];
  return createClient(GameService, createGrpcWebTransport({ baseUrl, interceptors }));
}
