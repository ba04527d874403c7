// The game that follows a finished one.

import { useEffect } from "preact/hooks";
import { canCallOff, canRematch, seriesOf } from "../../shared/policy.ts";
import { site } from "../backend.ts";
import { followOpenGames } from "../open-games.ts";
import { useLive } from "../use-live.ts";
import type { News } from "./offers.tsx";
import type { Table } from "./table.ts";

export async function goToRematch({ game: { gameId } }: Table): Promise<void> {
  location.assign(`/play/${(await site.rematch({ gameId })).gameId}`);
}

export function useRematch(table: Table | undefined): News | undefined {
  const seatedIn = table?.playerId && table.game.uid;
  useEffect(() => {
    if (seatedIn) sessionStorage.setItem(seatedIn, "opened");
  }, [seatedIn]);
  // A finished game's stream has ended, so its rematch is found among the player's games.
  const over = !!table?.playerId && canRematch(table.game);
  const mine = useLive(over ? (link) => followOpenGames(table, link) : undefined, [over]).value;
  const rematch = table && mine?.games.find((game) => seriesOf(game) === seriesOf(table.game));
  if (!rematch) return undefined;

  const { gameId, version } = rematch;
  const go = async () => location.assign(`/play/${gameId}`);
  const hasMoved = rematch.lastMove?.playerId === table.playerId || !canCallOff(rematch);
  if (hasMoved || sessionStorage.getItem(rematch.uid)) {
    return { text: "Your rematch is under way.", answers: { "Go to the rematch": go } };
  }
  return {
    text: "A rematch is waiting for you.",
    answers: { "Join the rematch": go, Decline: () => site.cancelGame({ gameId, version }) },
  };
}
