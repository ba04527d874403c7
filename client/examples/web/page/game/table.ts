// Following one game, with nothing but a token.

import { type Cell, type Event, type Game, Refusal } from "@tictactoe/client";
import { type Access, getAccess, learnNames } from "../access.ts";
import { site } from "../backend.ts";
import { HEARTBEAT, type Link, mustLetGo, sleep } from "../use-live.ts";
import { legalMovesIn } from "./legal-moves.ts";

/** A game as one visitor sees it, and their means to act in it. */
export interface Table extends Access {
  game: Game;
  /** Every event so far, each with the game as it stood afterwards. */
  history: { event: Event; game: Game }[];
  /** Empty unless the visitor is to move. */
  legalMoves: Cell[];
  /** The secret for the open seat, if the visitor is inviting. */
  invitation: string;
}

/** A player's token opens only their own games, so they watch any other as a spectator. */
async function enter(gameId: string, spectate: boolean, signal: AbortSignal) {
  const access = await getAccess(spectate, signal);
  try {
    return { access, found: (await access.referee.getState({ gameId }, { signal })).game };
  } catch (error) {
    if (!access.playerId || Refusal.from(error).reason !== "WRONG_SEAT") throw error;
    return enter(gameId, true, signal);
  }
}

/** Yields at once, at each event and when a deadline moves, until the result is final. */
export async function* followGame(
  gameId: string,
  spectate: boolean,
  link: Link,
): AsyncGenerator<Table> {
  const { signal } = link;
  let { access, found } = await enter(gameId, spectate, signal);
  const inviting = access.playerId && found.players.some((seat) => seat.open);
  const invitation = inviting ? (await site.getInvitation({ gameId }, { signal })).invitation : "";

  const history: Table["history"] = [];
  const request = { gameId, uid: found.uid, heartbeat: HEARTBEAT, reportDeadlines: true };
  for (;;) {
    // Asking for the last event again makes the first message come at once.
    const afterVersion = BigInt(Math.max(history.length - 1, 0));
    const stream = access.referee.watchGame({ ...request, afterVersion }, link);
    for await (const { event, game } of stream) {
      if (event && game) history[Number(event.version) - 1] = { event, game };
      // Earlier versions are only for the history.
      if (history.length < found.version) continue;
      if (game) {
        await learnNames([game], signal);
        const legalMoves = await legalMovesIn(game, access, signal);
        yield { ...access, game, history: [...history], legalMoves, invitation };
        if (game.resultIsFinal) return;
      }
      if (mustLetGo()) break;
    }
    await sleep(1000);
    found = (await access.referee.getState({ gameId }, { signal })).game;
  }
}

/** Changes with each move, undo, start and end, but not with an offer or the clock. */
export const positionOf = (game: Game) => `${game.status} ${game.board}`;

/** The fields that every write shares. The client adds a request id. */
export const seat = ({ game, playerId }: Table) => ({ gameId: game.gameId, playerId });
