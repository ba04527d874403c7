// Draws a position. It knows no rule, and is told which cells can be played.

import type { Cell, Game } from "@tictactoe/client";
import { useRef, useState } from "preact/hooks";
import { Piece } from "./piece.tsx";

interface Props {
  game: Game;
  /** Empty unless the viewer is to move. */
  legalMoves: Cell[];
  /** A faint mark of the player to move. */
  ghost: { cell: Cell; meaning: string } | undefined;
  onTap: ((row: number, col: number, aimFirst: boolean) => void) | undefined;
}

const ARROWS: Record<string, [rows: number, cols: number]> = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
};

const SMALL_BOARD: Record<string, string> = {
  X: "small board won by X",
  O: "small board won by O",
  "-": "small board drawn",
};

const isHardToHit = (cell: HTMLElement) =>
  matchMedia("(pointer: coarse)").matches && cell.offsetWidth < 32;

export function Board({ game, legalMoves, ghost, onTap }: Props) {
  const rows = game.board.length;
  const cols = game.board[0]?.length ?? 0;
  const nextMark = game.players.find((seat) => seat.playerId === game.nextPlayerId)?.mark ?? "";
  const grid = useRef<HTMLTableElement>(null);
  // The board is one stop for Tab, at this cell. The arrows move within it.
  const [stop, setStop] = useState({ row: rows >> 1, col: cols >> 1 });

  function step(event: KeyboardEvent) {
    const arrow = ARROWS[event.key];
    if (!arrow || event.altKey) return;
    event.preventDefault();
    const next = grid.current?.rows[stop.row + arrow[0]]?.cells[stop.col + arrow[1]];
    next?.querySelector("button")?.focus();
  }

  function cell(mark: string, row: number, col: number) {
    const isHere = (place?: { row?: number; col?: number }) =>
      place?.row === row && place.col === col;
    const legal = legalMoves.some(isHere);
    const barred = mark === "." && legalMoves.length > 0 && !legal;
    const last = isHere(game.lastMove);
    const faint = isHere(ghost?.cell) && ghost?.meaning;
    const facts = [
      mark === "." ? "empty" : mark,
      faint,
      barred && "not playable",
      last && "last move",
      SMALL_BOARD[game.smallBoards[Math.floor(row / 3)]?.[Math.floor(col / 3)] ?? ""],
      game.winningLine.some(isHere) && "in the line",
    ];
    return (
      <td key={col}>
        <button
          type="button"
          class={["cell", legal && "legal", barred && "barred", last && "last", faint && "ghost"]
            .filter(Boolean)
            .join(" ")}
          aria-label={`Row ${row + 1}, column ${col + 1}: ${facts.filter(Boolean).join(", ")}`}
          aria-disabled={!onTap}
          data-tap-again={faint === "aimed at"}
          tabIndex={isHere(stop) ? 0 : -1}
          onFocus={() => setStop({ row, col })}
          onKeyDown={step}
          onClick={({ currentTarget }) => onTap?.(row, col, isHardToHit(currentTarget))}
        >
          <Piece mark={faint ? nextMark : mark} />
        </button>
      </td>
    );
  }

  const allowed = new Set(
    legalMoves.map(({ row = 0, col = 0 }) => 3 * Math.floor(row / 3) + Math.floor(col / 3)),
  );
  const from = game.winningLine.at(0);
  const to = game.winningLine.at(-1);
  return (
    <div class="board" style={{ "--cols": cols }}>
      {/* biome-ignore lint/a11y/noNoninteractiveElementToInteractiveRole: ARIA's own grid pattern */}
      <table ref={grid} role="grid" aria-label="Board">
        <tbody>
          {game.board.map((marks, row) => (
            <tr key={row} aria-label={`Row ${row + 1}`}>
              {[...marks].map((mark, col) => cell(mark, row, col))}
            </tr>
          ))}
        </tbody>
      </table>
      {game.smallBoards.length > 0 && (
        <div class="small-boards">
          {[...game.smallBoards.join("")].map((mark, index) => (
            <div
              key={index}
              class={mark === "." ? (allowed.has(index) ? "allowed" : "") : "closed"}
            >
              <Piece mark={mark} />
            </div>
          ))}
        </div>
      )}
      {from && to && (
        <svg class="line" viewBox={`-0.5 -0.5 ${cols} ${rows}`} aria-hidden="true">
          <line x1={from.col} y1={from.row} x2={to.col} y2={to.row} />
        </svg>
      )}
    </div>
  );
}
