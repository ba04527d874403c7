// Following many games on one stream.

import type { Game } from "@tictactoe/client";
import { LABEL } from "../shared/policy.ts";
import { type Access, getAccess, learnNames } from "./access.ts";
import { HEARTBEAT, type Link, mustLetGo, sleep } from "./use-live.ts";

export interface OpenGames extends Access {
  /** The games that are not over, newest first. */
  games: Game[];
}

const createdAt = (game: Game) => Number(game.createTime?.seconds);

/** Follows a player's own games, or for a spectator all of the site's. */
export async function* followOpenGames(access: Access, link: Link): AsyncGenerator<OpenGames> {
  const { referee, playerId } = access;
  const request = { label: LABEL, playerId, reportDeletions: true, heartbeat: HEARTBEAT };
  for (; ; await sleep(2000)) {
    const open = new Map<string, Game>();
    let caughtUp = false;
    for await (const message of referee.watchGames(request, link)) {
      const { game, deletedGameId, heartbeat } = message;
      if (game?.resultIsFinal === false) open.set(game.gameId, game);
      else open.delete(game?.gameId ?? deletedGameId);
      caughtUp ||= message.caughtUp;
      if (caughtUp && !heartbeat) {
        const games = [...open.values()].sort((a, b) => createdAt(b) - createdAt(a));
        await learnNames(games, link.signal);
        yield { ...access, games };
      }
      if (caughtUp && mustLetGo()) break;
    }
  }
}

export async function* followMyGames(link: Link): AsyncGenerator<OpenGames> {
  const access = await getAccess(false, link.signal);
  if (access.playerId) yield* followOpenGames(access, link);
  else yield { ...access, games: [] };
}

export async function* followAllGames(link: Link): AsyncGenerator<OpenGames> {
  yield* followOpenGames(await getAccess(true, link.signal), link);
}
