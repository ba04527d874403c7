import { EndReason, type Game } from "@tictactoe/client";
import type { ComponentChildren } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { once, useLive } from "../use-live.ts";
import { loserOf, moveOf, nameOf, statusOf } from "../words.ts";
import { findLosingMove } from "./losing-move.ts";
import type { Table } from "./table.ts";

interface Props {
  table: Table;
  /** Gets the position to draw, and undefined when the replay closes. */
  onShow: (position: Game | undefined) => void;
  /** Goes under the slider. */
  children: ComponentChildren;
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

function endingOf(table: Table): string {
  const { game } = table;
  const [loser, last] = [loserOf(game), game.lastMove?.playerId ?? ""];
  switch (game.endReason) {
    case EndReason.LINE:
      return `${nameOf(table, last)} made a line with move ${game.moveCount}${last === loser ? ", and so lost" : ""}.`;
    case EndReason.RESIGNATION:
      return `${nameOf(table, loser)} resigned after move ${game.moveCount}.`;
    case EndReason.TIMEOUT:
      return `${nameOf(table, loser)} ran out of time after move ${game.moveCount}.`;
    default:
      return `${statusOf(game, table)} after move ${game.moveCount}.`;
  }
}

export function Replay(props: Props) {
  const [positions, setPositions] = useState<Game[]>();
  return (
    <>
      <button
        type="button"
        onClick={() => setPositions(positions ? undefined : positionsOf(props.table))}
      >
        {positions ? "Close the replay" : "Replay"}
      </button>
      {positions && <Steps {...props} positions={positions} />}
    </>
  );
}

function Steps({ table, positions, onShow, children }: Props & { positions: Game[] }) {
  const { game } = table;
  const [move, setMove] = useState(0);
  const slider = useRef<HTMLInputElement>(null);
  const last = positions.length - 1;
  useEffect(() => slider.current?.focus(), []);
  useEffect(() => {
    onShow(positions[move]);
    return () => onShow(undefined);
  }, [positions, move, onShow]);

  const find = once(async (signal) => ({ found: await findLosingMove(game, positions, signal) }));
  const search = useLive(game.winnerId ? find : undefined, []);
  const losing = search.value?.found;
  const blame = losing && `Move ${losing.number} lost the game`;

  function show(number: number) {
    setMove(number);
    // On a phone the board is far above the button.
    document.querySelector(".board")?.scrollIntoView({ block: "nearest" });
  }

  function finding(): string {
    if (search.error) return "The referee could not look for the move that lost the game.";
    if (!search.value) return "Looking for the move that lost the game…";
    if (!losing) return "No move is proven to have lost the game.";
    const doubt = losing.certain ? "" : ", unless an earlier one did";
    return `${blame}${doubt}: ${moveOf(table, positions[losing.number])}`;
  }

  return (
    <>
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
          {losing && <span class="blame" title={blame} style={{ "--at": losing.number / last }} />}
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
      {children}
      <div aria-live="polite">
        <p>{endingOf(table)}</p>
        {game.winnerId && <p>{finding()}</p>}
      </div>
      {losing && (
        <button type="button" onClick={() => show(losing.number)}>
          Show that move
        </button>
      )}
    </>
  );
}
