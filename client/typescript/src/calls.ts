// What single calls need beyond retries. A new RPC needs nothing here, unless it is like these.

import { create, type DescMethod, type Message } from "@bufbuild/protobuf";
import { durationMs } from "@bufbuild/protobuf/wkt";
import type { CallOptions as SendOptions } from "@connectrpc/connect";
import type { CallOptions, Connection } from "./connection.js";
import type * as api from "./gen/index.js";
import { isBusy, isOutage, Refusal } from "./refusal.js";
import { Backoff } from "./waiting.js";

type Request =
  | api.AnalyzeRequest
  | api.BatchMoveRequest
  | api.DeleteGameRequest
  | api.DeleteMatchRequest
  | api.ListResultsRequest
  | api.MoveRequest;

/** Makes any call that is not a stream. It may change `message`. */
export async function unary(
  connection: Connection,
  method: DescMethod,
  message: Message,
  options: CallOptions & { signal: AbortSignal },
): Promise<Message> {
  const request = message as Request;
  const extraMs = heldBackMs(request);
  const backoff = new Backoff(connection.timeFor(options) + (extraMs ?? 0));
  const { signal } = options;
  const { stub } = connection;
  const call = <T>(send: (options: SendOptions) => Promise<T>, traits = {}) =>
    connection.call(send, backoff, signal, traits);
  const rpc = stub[method.localName as "move"] as (
    request: object,
    options: SendOptions,
  ) => Promise<Message>;

  addRequestId(request);
  switch (request.$typeName) {
    case "tictactoe.v1.BatchMoveRequest":
      request.moves.forEach(addRequestId);
      return sendBatch(
        request.moves,
        (moves) => call((sending) => stub.batchMove({ moves }, sending)),
        () => backoff.pause(signal),
      );
    case "tictactoe.v1.DeleteGameRequest":
    case "tictactoe.v1.DeleteMatchRequest":
      // With the uid, a retry cannot delete a later game that has the same id.
      request.uid ||= await call(async (sending) => {
        try {
          return "gameId" in request
            ? ((await stub.getState({ gameId: request.gameId }, sending)).game?.uid ?? "")
            : ((await stub.getMatch({ matchId: request.matchId }, sending)).match?.uid ?? "");
        } catch (error) {
          // A game that cannot be read can still be deleted.
          if ("damaged" in Refusal.from(error).facts) return "";
          throw error;
        }
      });
      return call((sending) => rpc(request, sending), { ifGone: create(method.output) });
    default:
      return call(
        (sending) => {
          const reply = rpc({ ...request }, sending);
          // The deadline has no room for a second wait, and an empty page is an answer.
          if ("wait" in request) request.wait = undefined;
          return reply;
        },
        { waits: extraMs !== undefined },
      );
  }
}

function addRequestId(request: Request): void {
  if (!("requestId" in request) || request.requestId) return;
  // Browsers offer randomUUID only to pages that came over TLS.
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  request.requestId = Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** The extra time for a call whose reply the server holds back on purpose. Undefined for others. */
function heldBackMs(request: Request): number | undefined {
  switch (request.$typeName) {
    case "tictactoe.v1.AnalyzeRequest":
      return request.timeLimit ? Math.max(0, durationMs(request.timeLimit)) : 1000;
    case "tictactoe.v1.ListResultsRequest":
      return request.wait && Math.max(0, durationMs(request.wait));
    case "tictactoe.v1.MoveRequest":
      return request.waitForBots ? 0 : undefined;
    default:
      return undefined;
  }
}

/** Sends a batch, and then again those of its moves that the service could not take just then. */
async function sendBatch(
  moves: api.MoveRequest[],
  send: (moves: api.MoveRequest[]) => Promise<api.BatchMoveResponse>,
  pause: () => Promise<boolean>,
): Promise<api.BatchMoveResponse> {
  const response = await send(moves);
  const failed = ({ result }: api.BatchMoveResult) =>
    result.case === "refusal" && (isOutage(result.value) || isBusy(result.value));
  for (;;) {
    const again = response.results.map(failed);
    if (!again.includes(true) || !(await pause())) return response;
    try {
      const { results } = await send(moves.filter((_, i) => again[i]));
      response.results = response.results.map((old, i) => (again[i] && results.shift()) || old);
    } catch (error) {
      // The caller still has to learn which moves were played.
      if (error instanceof Refusal) return response;
      throw error;
    }
  }
}
