// The backend's line to the referee: plain gRPC, with the API key.

import {
  type Client,
  Code,
  ConnectError,
  createClient,
  type Interceptor,
} from "@connectrpc/connect";
import { createGrpcTransport } from "@connectrpc/connect-node";
import type { Game } from "../gen/tictactoe/v1/game_pb.js";
import { GameService } from "../gen/tictactoe/v1/game_service_pb.js";
import { bearer } from "../shared/calls.ts";

export type Referee = Client<typeof GameService>;

/** Marks the site's games among others in the same store. */
export const LABEL = "web-example";

/** Gives a call that is no stream a deadline, so that a server that hangs holds up nobody. */
const deadline: Interceptor = (next) => (request) =>
  request.stream
    ? next(request)
    : next({ ...request, signal: AbortSignal.any([request.signal, AbortSignal.timeout(5000)]) });

export function connectReferee(baseUrl: string, apiKey: string): Referee {
  const interceptors = [bearer(apiKey), deadline];
  return createClient(GameService, createGrpcTransport({ baseUrl, interceptors }));
}

/** The game of a reply. Protobuf's types make every message field optional. */
export function gameOf(reply: { game?: Game | undefined }): Game {
  if (!reply.game) throw new ConnectError("the referee's reply has no game", Code.Internal);
  return reply.game;
}
