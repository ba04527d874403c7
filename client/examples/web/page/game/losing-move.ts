// Finding the move that lost a game.

import { type Game, Outcome } from "@tictactoe/client";
import { site } from "../backend.ts";

export interface LosingMove {
  /** Counts from 1. */
  number: number;
  /** False if the referee could not prove that the game was still to be saved before it. */
  certain: boolean;
}

/**
 * Goes back from the end for as long as the winner's win is proven. `positions` has the game after
 * each number of moves. There is no such move if, say, somebody resigned a game that was not lost.
 */
export async function findLosingMove(
  { gameId, winnerId }: Game,
  positions: Game[],
  signal: AbortSignal,
): Promise<LosingMove | undefined> {
  let lost = false;
  for (const { moveCount, nextPlayerId } of positions.toReversed()) {
    const winnerMoves = nextPlayerId === winnerId;
    // The final position is won, and so is one from which the winner reached a won position.
    if (nextPlayerId && !(lost && winnerMoves)) {
      const outcome = (await site.analyze({ gameId, moveCount }, { signal })).evaluation?.outcome;
      if (outcome !== (winnerMoves ? Outcome.WIN : Outcome.LOSS)) {
        return lost ? { number: moveCount + 1, certain: outcome !== Outcome.UNKNOWN } : undefined;
      }
    }
    lost = true;
  }
}
