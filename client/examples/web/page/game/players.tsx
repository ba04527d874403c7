import { isToMove } from "../../shared/policy.ts";
import { nameOf } from "../words.ts";
import { Clock } from "./clock.tsx";
import { Piece } from "./piece.tsx";
import type { Table } from "./table.ts";

export function Players({ table, reconnecting }: { table: Table; reconnecting: boolean }) {
  return (
    <ul class="players" aria-label="Players">
      {table.game.players.map((player) => {
        const toMove = isToMove(table.game, player.playerId);
        return (
          <li key={player.mark} aria-current={toMove}>
            <Piece mark={player.mark} />
            <span class="unseen">{player.mark}: </span>
            <span class="name">
              <bdi>{player.open ? "Open seat" : nameOf(table, player.playerId)}</bdi>
              {!player.open && player.playerId === table.playerId && <small> (you)</small>}
            </span>
            <Clock table={table} player={player} reconnecting={reconnecting} />
          </li>
        );
      })}
    </ul>
  );
}
