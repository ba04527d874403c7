// Scores, folded from the referee's feed of final results.

import { type Game, GameStatus, type Referee } from "@tictactoe/client";
import { LABEL, wasCalledOff } from "../shared/policy.ts";
import type { Database, Score } from "./database.ts";

function scoresOf(game: Game): Score[] {
  if (wasCalledOff(game)) return [];
  return game.players.map(({ playerId }) => ({
    playerId,
    wins: Number(game.winnerId === playerId),
    draws: Number(game.status === GameStatus.DRAW),
    losses: Number(game.status === GameStatus.WIN && game.winnerId !== playerId),
  }));
}

/** Counts the results that are new since the last call. Calls may overlap, or fail anywhere. */
export async function catchUp(referee: Referee, db: Database): Promise<void> {
  for (;;) {
    const cursor = db.cursor();
    const page = await referee.listResults({ label: LABEL, cursor, pageSize: 200 });
    if (page.games.length === 0) return;
    db.addScores(page.games.flatMap(scoresOf), cursor, page.nextCursor);
  }
}
