// A game, in words.

import { EndReason, type Event, type Game, GameStatus } from "@tictactoe/client";
import { kindOf } from "../shared/catalog.ts";
import { wasCalledOff } from "../shared/policy.ts";

/** Who reads. A spectator has an empty `playerId`. */
export interface Reader {
  playerId: string;
  names: Record<string, string | undefined>;
}

export const nameOf = (reader: Reader, playerId: string) => reader.names[playerId] ?? "Somebody";

export const titleOf = (game: Game) => kindOf(game.rules)?.title ?? "A game";

/** For a game that has a winner. */
export const loserOf = (game: Game) =>
  game.players.find((seat) => seat.playerId !== game.winnerId)?.playerId ?? "";

const ENDINGS: Partial<Record<EndReason, string>> = {
  [EndReason.RESIGNATION]: " by resignation",
  [EndReason.TIMEOUT]: " on time",
  [EndReason.AGREEMENT]: " by agreement",
  [EndReason.EXPIRED]: ": nobody joined in time",
};

/** `lastEvent` has the note with which the backend called the game off, if it did. */
export function statusOf(game: Game, reader: Reader, lastEvent?: Event): string {
  const how = ENDINGS[game.endReason] ?? "";
  if (wasCalledOff(game)) {
    const late = game.endReason === EndReason.TIMEOUT ? loserOf(game) : game.noShowPlayerId;
    if (late) return `Called off: ${nameOf(reader, late)} made no first move in time`;
    const note = lastEvent?.kind.case === "ruled" && lastEvent.kind.value.note;
    return note ? `Called off: ${note}` : `Called off${how}`;
  }
  switch (game.status) {
    case GameStatus.WAITING:
      return "Waiting for an opponent";
    case GameStatus.IN_PROGRESS:
      return game.nextPlayerId === reader.playerId
        ? "Your turn"
        : `${nameOf(reader, game.nextPlayerId)} to move`;
    case GameStatus.WIN:
      return game.winnerId === reader.playerId
        ? `You won${how}`
        : `${nameOf(reader, game.winnerId)} won${how}`;
    default:
      return `Draw${how}`;
  }
}

/** The move that led to a position. */
export function moveOf(reader: Reader, position: Game | undefined): string {
  if (!position?.lastMove) return "";
  const { playerId, row = 0, col = 0 } = position.lastMove;
  return `${nameOf(reader, playerId)} played row ${row + 1}, column ${col + 1}. `;
}
