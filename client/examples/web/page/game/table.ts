// Following one game, with nothing but a token.

import { timestampMs } from "@bufbuild/protobuf/wkt";
import type { Cell, Game } from "../../gen/tictactoe/v1/game_pb.js";
import { HEARTBEAT_SECONDS } from "../../shared/calls.ts";
import { connectReferee, once, type Referee, site } from "../clients.ts";
import type { Reader } from "../words.ts";

/** A game as one visitor sees it, and their means to act in it. */
export interface Table extends Reader {
  game: Game;
  legalMoves: Cell[];
  referee: Referee;
  /** The secret for the open seat, if the visitor is inviting. */
  invitation: string;
  /** The server's time, less this device's. */
  skewMs: number;
}

/**
 * Yields at once, at each change and at each heartbeat, until the result is final. The page shows
 * only how things stand, so it starts afresh after a break. A client that needs every event would
 * pass its last version as `afterVersion`.
 */
export async function* followGame(gameId: string, spectate: boolean, signal: AbortSignal) {
  const open = () => site.openGame({ gameId, spectate }, once(signal));
  let { refereeUrl, token, playerId, names, invitation, now } = await open();
  const skewMs = now ? timestampMs(now) - Date.now() : 0;
  const referee = connectReferee(refereeUrl, token);
  const heartbeat = { seconds: BigInt(HEARTBEAT_SECONDS) };

  let table: Table | undefined;
  for await (const { game } of referee.watchGame({ gameId, heartbeat }, { signal })) {
    if (game) {
      if (game.players.some((seat) => !seat.open && !names[seat.playerId])) {
        ({ names } = await open());
      }
      const position = { gameId, atVersion: game.version, includeLegalMoves: true };
      const { legalMoves } =
        game.nextPlayerId && game.nextPlayerId === playerId
          ? await referee.getState(position, once(signal))
          : { legalMoves: [] };
      table = { game, legalMoves, referee, playerId, names, invitation, skewMs };
    }
    if (table) yield table;
  }
}

/** The fields that every write shares. */
export function write({ game, playerId }: Table) {
  return { gameId: game.gameId, playerId, requestId: crypto.randomUUID() };
}

/** The game after each move that still stands, from the empty board on. */
export async function loadPositions({ referee, game: last }: Table): Promise<Game[]> {
  const positions: Game[] = [];
  const done = new AbortController();
  const events = referee.watchGame(
    { gameId: last.gameId, afterVersion: 0n },
    { signal: done.signal },
  );
  for await (const { game } of events) {
    if (!game) continue;
    // After an undo, this also drops the positions that were taken back.
    positions.splice(game.moveCount, Infinity, game);
    if (game.version === last.version) break;
  }
  done.abort();
  return positions;
}
