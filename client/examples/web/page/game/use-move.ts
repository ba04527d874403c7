// A move, from the tap until the board shows it.

import type { Cell } from "@tictactoe/client";
import { useEffect, useState } from "preact/hooks";
import type { Act } from "../use-action.ts";
import { positionOf, seat, type Table } from "./table.ts";

export interface Mover {
  /** `aimFirst` is for cells too small for a finger. Then only a second tap on the cell plays. */
  tap: (row: number, col: number, aimFirst: boolean) => void;
  /** The move that is being made: where its mark will land, and how far it has got. */
  move: { cell: Cell; meaning: "aimed at" | "being sent" } | undefined;
}

export function useMove(table: Table, act: Act): Mover {
  const { game, legalMoves } = table;
  const position = positionOf(game);
  const [latest, setLatest] = useState<Mover["move"] & { position: string }>();
  const move = latest?.position === position ? latest : undefined;
  // An undo can bring a position back, but must not bring its move back with it.
  useEffect(() => setLatest((old) => (old?.position === position ? old : undefined)), [position]);

  function tap(row: number, col: number, aimFirst: boolean) {
    const gravity = game.rules?.gravity;
    const cell = legalMoves.find((legal) => legal.col === col && (gravity || legal.row === row));
    if (move?.meaning === "being sent") return;
    if (cell && aimFirst && (cell.row !== move?.cell.row || cell.col !== move?.cell.col)) {
      return setLatest({ position, cell, meaning: "aimed at" });
    }
    // Even a move that is not among the legal ones is sent: the referee's refusal says why.
    act(async () => {
      const sent = cell && ({ position, cell, meaning: "being sent" } as const);
      setLatest(sent);
      // With the version, it is played only in the position that the player saw.
      const request = { ...seat(table), expectedVersion: game.version, col };
      await table.referee.move(gravity ? request : { ...request, row }).catch((error) => {
        setLatest((current) => (current === sent ? undefined : current));
        throw error;
      });
    });
  }
  return { tap, move };
}
