// The cells that the board offers. They are only a hint, since the referee judges every move.

import { create } from "@bufbuild/protobuf";
import { type Cell, CellSchema, type Game, Variant } from "@tictactoe/client";
import { isToMove } from "../../shared/policy.ts";
import type { Access } from "../access.ts";

/** Empty unless the visitor is to move. */
export async function legalMovesIn(
  game: Game,
  { referee, playerId }: Access,
  signal: AbortSignal,
): Promise<Cell[]> {
  const { gameId, version, board, rules } = game;
  if (!isToMove(game, playerId)) return [];
  // These two bar some empty cells, by rules that the page leaves to the referee.
  if (rules?.variant === Variant.RENJU || rules?.variant === Variant.ULTIMATE) {
    const request = { gameId, atVersion: version, includeLegalMoves: true };
    return (await referee.getState(request, { signal })).legalMoves;
  }
  const isEmpty = (row = 0, col = 0) => board[row]?.[col] === ".";
  return board
    .flatMap((marks, row) => [...marks].map((_, col) => create(CellSchema, { row, col })))
    .filter(({ row = 0, col }) => isEmpty(row, col) && !(rules?.gravity && isEmpty(row + 1, col)));
}
