// A game, in words.

import { EndReason, type Event, type Game, GameStatus } from "@tictactoe/client";
import { kindOf } from "../shared/catalog.ts";

/** Who reads. A spectator has an empty `playerId`. */
export interface Reader {
  playerId: string;
  names: Record<string, string | undefined>;
}

export const nameOf = (reader: Reader, playerId: string) => reader.names[playerId] ?? "Somebody";

export const titleOf = (game: Game) => kindOf(game.rules)?.title ?? "A game";

const ENDINGS: Partial<Record<EndReason, string>> = {
  [EndReason.RESIGNATION]: " by resignation",
  [EndReason.TIMEOUT]: " on time",
  [EndReason.AGREEMENT]: " by agreement",
  [EndReason.EXPIRED]: ": nobody joined in time",
};

/** `lastEvent` has the note with which the backend called the game off, if it did. */
export function statusOf(game: Game, reader: Reader, lastEvent?: Event): string {
  const how = ENDINGS[game.endReason] ?? "";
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
    case GameStatus.DRAW:
      return `Draw${how}`;
    default:
      if (game.noShowPlayerId) {
        return `Called off: ${nameOf(reader, game.noShowPlayerId)} made no first move in time`;
      }
      if (lastEvent?.kind.case === "ruled" && lastEvent.kind.value.note) {
        return `Called off: ${lastEvent.kind.value.note}`;
      }
      return `Called off${how}`;
  }
}
