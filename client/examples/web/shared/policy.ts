// What the site allows. The page offers it, and the backend checks it.

import { type Game, GameStatus } from "@tictactoe/client";

/** Marks the site's games among others in the same store. Its tokens open no others. */
export const LABEL = "web-example";

/** A spectator and an open seat have an empty id, and so has "nobody" in `nextPlayerId`. */
export const isToMove = (game: Game, playerId: string) =>
  playerId !== "" && playerId === game.nextPlayerId;

/** Until both have moved, either player may end a game without losing it. */
export const canCallOff = (game: Game) => game.moveCount < 2 && !game.resultIsFinal;

/**
 * Nor does any other ending count before both have moved. The referee's `first_move` is not enough
 * for that, since it does not apply again after an undo.
 */
export const wasCalledOff = (game: Game) =>
  game.status === GameStatus.ABORTED || (game.moveCount < 2 && game.resultIsFinal);

export const canRematch = (game: Game) =>
  game.resultIsFinal && game.players.every((seat) => !seat.open);

/** A game and all its rematches share this id. */
export const seriesOf = (game: Game) => game.metadata.series ?? game.uid;
