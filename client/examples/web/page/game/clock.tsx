import { durationMs, timestampMs } from "@bufbuild/protobuf/wkt";
import type { Player } from "@tictactoe/client";
import { useEffect, useState } from "preact/hooks";
import { isToMove } from "../../shared/policy.ts";
import type { Table } from "./table.ts";

interface Props {
  table: Table;
  player: Player;
  reconnecting: boolean;
}

/** Counts down to the referee's deadline. Only the referee ends a game on time. */
export function Clock({ table: { game, history, skewMs }, player, reconnecting }: Props) {
  const toMove = isToMove(game, player.playerId);
  const [, redraw] = useState(0);
  useEffect(() => {
    if (!toMove || !game.deadline) return;
    const ticks = setInterval(() => redraw(Date.now()), 200);
    return () => clearInterval(ticks);
  }, [toMove, game.deadline]);
  if (!player.timeLeft) return null;

  // After an outage the deadline includes a grace, in which the clock stands at `turnLeft`.
  const turnLeft = durationMs((toMove && game.turnLeft) || player.timeLeft);
  const deadline = toMove && game.deadline ? timestampMs(game.deadline) : Infinity;
  const untilDeadline = deadline - (Date.now() + skewMs);

  function remark(): string {
    if (!toMove) return "";
    // The page cannot know whose side the fault is on, so it counts on in case it is this side.
    if (reconnecting) return "maybe ";
    if (untilDeadline > turnLeft + 1500) return "stopped ";
    // A first move has a limit of its own, which would look like a wrong total without a word.
    const hasMoved = history.some(
      ({ event }) => event.kind.case === "moved" && event.playerId === player.playerId,
    );
    return game.clock?.firstMove && !hasMoved ? "to start " : "";
  }

  const seconds = Math.max(0, Math.round(Math.min(turnLeft, untilDeadline) / 1000));
  return (
    <span role="timer" class={toMove && seconds <= 10 ? "urgent" : ""}>
      <small>{remark()}</small>
      {Math.floor(seconds / 60)}:{String(seconds % 60).padStart(2, "0")}
    </span>
  );
}
