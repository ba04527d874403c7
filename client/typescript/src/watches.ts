// The calls that go on until they are stopped. Each may change the request that it is given.

import { create } from "@bufbuild/protobuf";
import { durationFromMs } from "@bufbuild/protobuf/wkt";
import type { CallOptions as SendOptions } from "@connectrpc/connect";
import type { Connection } from "./connection.js";
import * as api from "./gen/index.js";
import { type Known, KnownGames, knownOf } from "./known-games.js";
import { Refusal } from "./refusal.js";
import { Heartbeats, QUIET_MS, reopening, type WatchOptions } from "./streams.js";

export async function* watchGame(
  connection: Connection,
  request: api.WatchGameRequest,
  options: WatchOptions,
): AsyncGenerator<api.WatchGameResponse, void> {
  const { stub } = connection;
  const heartbeats = new Heartbeats(request);
  let last: Known | undefined;

  async function* open(sending: SendOptions) {
    // This stream may break before it has shown which game has the id.
    if (request.afterVersion && !request.uid) {
      request.uid = (await stub.getState({ gameId: request.gameId }, sending)).game?.uid ?? "";
    }
    yield* stub.watchGame(request, sending);
  }

  for await (const message of reopening(connection, options, heartbeats.intervalMs, open)) {
    if (heartbeats.isSpare(message)) continue;
    const { game } = message;
    if (game) {
      const known = knownOf(game);
      // A resumed stream may report a deadline that the reader has had.
      if (known.version === last?.version && known.deadline === last.deadline) continue;
      last = known;
      request.uid = game.uid;
      request.afterVersion = game.version;
      request.afterTime = game.updateTime && { ...game.updateTime };
    }
    yield message;
  }
}

export async function* watchGames(
  connection: Connection,
  request: api.WatchGamesRequest,
  options: WatchOptions,
): AsyncGenerator<api.WatchGamesResponse, void> {
  const { stub } = connection;
  const heartbeats = new Heartbeats(request);
  const known = new KnownGames(request);
  let opening = true;
  const deletion = (deletedGameId: string) =>
    create(api.WatchGamesResponseSchema, { deletedGameId });

  async function lookUp(gameId: string, sending: SendOptions) {
    try {
      const { game } = await stub.getState({ gameId }, sending);
      if (game?.uid === known.open.get(gameId)?.uid) {
        return create(api.WatchGamesResponseSchema, { game });
      }
    } catch (error) {
      // A token is not told whether a game outside its scope exists.
      const { reason } = Refusal.from(error);
      if (reason !== "GAME_NOT_FOUND" && reason !== "WRONG_SEAT") throw error;
    }
    return deletion(gameId);
  }

  // A stream opens with the games that go on. A known game that it leaves out ended in the break.
  async function* open(sending: SendOptions) {
    const missing = new Set(known.open.keys());
    opening = true;
    for await (const message of stub.watchGames({ ...request, reportDeletions: true }, sending)) {
      missing.delete(message.game?.gameId ?? message.deletedGameId);
      if (message.caughtUp) for (const gameId of missing) yield await lookUp(gameId, sending);
      opening &&= !message.caughtUp;
      yield message;
    }
  }

  for await (const message of reopening(connection, options, heartbeats.intervalMs, open)) {
    if (heartbeats.isSpare(message)) continue;
    const { game, deletedGameId } = message;
    if (game) {
      if (!known.isNews(game, opening)) continue;
      const replaced = (known.open.get(game.gameId) ?? game).uid !== game.uid;
      known.add(game);
      if (replaced && request.reportDeletions) yield deletion(game.gameId);
    }
    known.open.delete(deletedGameId);
    if (request.reportDeletions || !deletedGameId) yield message;
  }
}

type Feed = api.ListEventsRequest | api.ListResultsRequest;

/** Yields the pages of a feed that have news. An empty one at the end of each wait serves as a heartbeat. */
async function* follow<Request extends Feed, Page extends { nextCursor: string }>(
  connection: Connection,
  list: (request: Request, sending: SendOptions) => Promise<Page>,
  request: Request,
  options: WatchOptions,
  hasNews: (page: Page) => boolean,
): AsyncGenerator<Page, void> {
  async function* open(sending: SendOptions) {
    // The first call does not wait, and so shows at once that the service is there.
    for (request.wait = undefined; ; request.wait = durationFromMs(QUIET_MS)) {
      yield await list(request, sending);
    }
  }
  for await (const page of reopening(connection, options, QUIET_MS, open)) {
    const wanted = hasNews(page);
    request.cursor = page.nextCursor;
    if ("fromNow" in request) request.fromNow = false;
    if (wanted) yield page;
  }
}

export function followResults(
  connection: Connection,
  request: api.ListResultsRequest,
  options: WatchOptions,
): AsyncGenerator<api.ListResultsResponse, void> {
  const hasNews = (page: api.ListResultsResponse) => page.games.length > 0;
  return follow(connection, connection.stub.listResults, request, options, hasNews);
}

export function followEvents(
  connection: Connection,
  request: api.ListEventsRequest,
  options: WatchOptions,
): AsyncGenerator<api.ListEventsResponse, void> {
  // A cursor of events expires, so the reader gets each new one to save.
  const hasNews = (page: api.ListEventsResponse) => page.nextCursor !== request.cursor;
  return follow(connection, connection.stub.listEvents, request, options, hasNews);
}
