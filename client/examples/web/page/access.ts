// The page's line to the referee: one token, for all the games that the page shows.

import { timestampMs } from "@bufbuild/protobuf/wkt";
import { connect, type Game, type Referee } from "@tictactoe/client/web";
import { site } from "./backend.ts";
import type { Reader } from "./words.ts";

export interface Access extends Reader {
  referee: Referee;
  /** The server's time, less this device's. */
  skewMs: number;
}

const names: Reader["names"] = {};

/** A visitor who has given no name is always a spectator. */
export async function getAccess(spectator: boolean, signal: AbortSignal): Promise<Access> {
  const {
    refereeUrl,
    playerId,
    now,
    token: first,
  } = await site.getToken({ spectator }, { signal });
  const unused = [first];
  // The client calls this function again whenever its token has expired.
  const token = async () => unused.pop() ?? (await site.getToken({ spectator })).token;
  const skewMs = now ? timestampMs(now) - Date.now() : 0;
  return { referee: connect(refereeUrl, { token }), playerId, skewMs, names };
}

const NAMES_A_CALL = 50;

/** Adds these games' players to `names`. The referee knows only their ids. */
export async function learnNames(games: Game[], signal: AbortSignal) {
  const ids = new Set(games.flatMap((game) => game.players.map((seat) => seat.playerId)));
  const unknown = [...ids].filter((id) => id && !(id in names));
  while (unknown.length > 0) {
    const playerIds = unknown.splice(0, NAMES_A_CALL);
    const found = await site.getNames({ playerIds }, { signal });
    for (const id of playerIds) names[id] = found.names[id];
  }
}
