// What single calls need beyond retries. A new RPC needs nothing here, unless it is like these.

import { create, type DescMethod, type Message } from "@bufbuild/protobuf";
import { durationFromMs, durationMs } from "@bufbuild/protobuf/wkt";
import { Code, type CallOptions as SendOptions } from "@connectrpc/connect";
import { Attempts } from "./attempts.js";
import type { CallOptions, Connection } from "./connection.js";
import * as api from "./gen/index.js";
import { isBusy, isOutage, outcome, Refusal } from "./refusal.js";
import { newRequestId } from "./request-id.js";

type Request =
  | api.AnalyzeRequest
  | api.BatchMoveRequest
  | api.DeleteGameRequest
  | api.DeleteMatchRequest
  | api.GetStateRequest
  | api.ListEventsRequest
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
  // Within bounds that a timer can take. The server judges the rest.
  const heldMs = Math.min(Math.max(0, heldBackMs(request)), 86_400_000);
  const attempts = new Attempts(connection.timeFor(options) + heldMs);
  const { signal } = options;
  const { stub } = connection;
  const call = <T>(send: (options: SendOptions, heldMs: number) => Promise<T>) =>
    connection.call(send, attempts, signal, heldMs);
  const rpc = stub[method.localName as "move"] as (
    request: object,
    options: SendOptions,
  ) => Promise<Message>;

  switch (request.$typeName) {
    case "tictactoe.v1.BatchMoveRequest":
      attempts.writes = true;
      for (const move of request.moves) move.requestId ||= newRequestId();
      return sendBatch(request.moves, attempts, signal, (moves) =>
        call((sending) => stub.batchMove({ moves }, sending)),
      );
    case "tictactoe.v1.DeleteGameRequest":
    case "tictactoe.v1.DeleteMatchRequest":
      // With the uid, a retry cannot delete a later game that has the same id.
      request.uid ||= await call(async (sending) =>
        "gameId" in request
          ? ((await stub.getState({ gameId: request.gameId }, sending)).game?.uid ?? "")
          : ((await stub.getMatch({ matchId: request.matchId }, sending)).match?.uid ?? ""),
      ).catch((error) => {
        if (!(error instanceof Refusal && "damaged" in error.facts)) throw error;
        // A game that cannot be read can still be deleted, but not safely twice.
        attempts.repeats = false;
        return "";
      });
      attempts.writes = true;
      return call((sending) => rpc(request, sending)).catch((error) => {
        // An earlier attempt has done the work.
        if (attempts.doubt && error?.code === Code.NotFound) return create(method.output);
        throw error;
      });
    default:
      attempts.writes = "requestId" in request;
      if ("requestId" in request) request.requestId ||= newRequestId();
      return call((sending, stillHeldMs) => {
        // A retry waits only for what is left of the request's `wait`.
        if ("wait" in request && stillHeldMs < heldMs) request.wait = durationFromMs(stillHeldMs);
        return rpc(request, sending);
      });
  }
}

/** The time for which the server may hold the reply back on purpose. */
function heldBackMs(request: Request): number {
  switch (request.$typeName) {
    case "tictactoe.v1.MoveRequest":
      return request.waitForBots ? 2000 : 0;
    case "tictactoe.v1.AnalyzeRequest":
      return (request.timeLimit ? durationMs(request.timeLimit) : 0) + 1000;
    default:
      return "wait" in request && request.wait ? durationMs(request.wait) : 0;
  }
}

function resultOf(refusal: Refusal): api.BatchMoveResult {
  const { reason, message, facts } = refusal;
  // Readers of a batch know a move that is in doubt by the code Unavailable.
  const code = isOutage(refusal) ? Code.Unavailable : refusal.code;
  const value = { code, reason, message, facts };
  return create(api.BatchMoveResultSchema, { result: { case: "refusal", value } });
}

/** Sends a batch, and then again those of its moves that the service could not take just then. */
async function sendBatch(
  moves: api.MoveRequest[],
  attempts: Attempts,
  signal: AbortSignal,
  send: (moves: api.MoveRequest[]) => Promise<api.BatchMoveResponse>,
): Promise<api.BatchMoveResponse> {
  const response = await send(moves);
  let { results } = response;
  let pending = moves.map((move, place) => ({ move, place, doubt: attempts.doubt }));
  for (;;) {
    pending = pending.filter((one, i) => {
      const given = results[i];
      if (given) response.results[one.place] = given;
      if (given?.result.case !== "refusal") return false;
      const { code, reason, message, facts } = given.result.value;
      const refusal = new Refusal(code, reason, message, facts);
      one.doubt = isOutage(refusal) ? refusal : (attempts.doubt ?? one.doubt);
      response.results[one.place] = resultOf(outcome(refusal, one.doubt));
      return isOutage(refusal) || isBusy(refusal);
    });
    attempts.doubt = undefined;
    try {
      if (pending.length === 0 || !(await attempts.pause(signal))) return response;
      ({ results } = await send(pending.map(({ move }) => move)));
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      // The caller still has to learn which moves were played.
      results = pending.map(() => resultOf(error));
      attempts.repeats = false;
    }
  }
}
