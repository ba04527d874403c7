// What a player can do besides moving.

import { kindOf, paceOf } from "../../shared/catalog.ts";
import { canCallOff, canRematch } from "../../shared/policy.ts";
import { site } from "../backend.ts";
import type { Act } from "../use-action.ts";
import { offerDraw } from "./offers.tsx";
import { goToRematch } from "./rematch.ts";
import { seat, type Table } from "./table.ts";

/** Asks for an opponent again, in the same way as for this game that found none. */
async function tryAgain({ game, invitation }: Table): Promise<void> {
  const { gameId } = await site.startGame({
    requestId: crypto.randomUUID(),
    kind: kindOf(game.rules)?.id,
    pace: paceOf(game.clock)?.id,
    opponent: { case: invitation ? "friend" : "anyone", value: true },
  });
  location.assign(`/play/${gameId}`);
}

export function Actions({ table, act }: { table: Table; act: Act }) {
  const { game, referee } = table;
  const button = (caption: string, action: () => Promise<unknown>, style = "") => (
    <button type="button" class={style} onClick={() => act(action)}>
      {caption}
    </button>
  );
  if (game.resultIsFinal) {
    return canRematch(game)
      ? button("Rematch", () => goToRematch(table), "primary")
      : button("Try again", () => tryAgain(table), "primary");
  }

  const { gameId, version } = game;
  const againstBot = game.players.some((player) => player.bot);
  const resign = async () => confirm("Resign this game?") && referee.resign(seat(table));
  return (
    <div class="row">
      {button("Undo", () => referee.undo({ ...seat(table), expectedVersion: version }))}
      {!againstBot && (
        <button
          type="button"
          disabled={canCallOff(game)}
          onClick={() => act(() => offerDraw(table))}
        >
          Offer a draw
        </button>
      )}
      {canCallOff(game)
        ? button("Call off", () => site.cancelGame({ gameId, version }))
        : button("Resign", resign)}
    </div>
  );
}
