import type { Game } from "@tictactoe/client";
import { useEffect, useRef, useState } from "preact/hooks";
import type { Table } from "./table.ts";

interface Props {
  table: Table;
  /** Gets the position to draw, and undefined when the replay closes. */
  onShow: (position: Game | undefined) => void;
}

/** The game after each move that still stands, from the empty board on. */
function positionsOf({ history }: Table): Game[] {
  const positions: Game[] = [];
  for (const { event, game } of history) {
    if (!game.nextPlayerId && event.kind.case !== "moved") continue;
    // After an undo, this also drops the positions that were taken back.
    positions.splice(game.moveCount, Infinity, game);
  }
  return positions;
}

export function Replay({ table, onShow }: Props) {
  const [positions, setPositions] = useState<Game[]>();
  if (positions) return <Steps positions={positions} onShow={onShow} />;
  return (
    <button type="button" onClick={() => setPositions(positionsOf(table))}>
      Replay
    </button>
  );
}

function Steps({ positions, onShow }: { positions: Game[] } & Pick<Props, "onShow">) {
  const [move, setMove] = useState(0);
  const slider = useRef<HTMLInputElement>(null);
  const last = positions.length - 1;
  // The button that had the focus has just gone.
  useEffect(() => slider.current?.focus(), []);
  useEffect(() => {
    onShow(positions[move]);
    return () => onShow(undefined);
  }, [positions, move, onShow]);

  return (
    <div class="replay">
      <button
        type="button"
        aria-label="Previous move"
        data-tap-again
        onClick={() => setMove(Math.max(move - 1, 0))}
      >
        ‹
      </button>
      <label class="field">
        Move {move} of {last}
        <input
          ref={slider}
          type="range"
          max={last}
          value={move}
          onInput={(event) => setMove(event.currentTarget.valueAsNumber)}
        />
      </label>
      <button
        type="button"
        aria-label="Next move"
        data-tap-again
        onClick={() => setMove(Math.min(move + 1, last))}
      >
        ›
      </button>
    </div>
  );
}
