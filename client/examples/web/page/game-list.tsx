import { timestampDate } from "@bufbuild/protobuf/wkt";
import type { Game } from "@tictactoe/client";
import { isToMove } from "../shared/policy.ts";
import { nameOf, type Reader, statusOf, titleOf } from "./words.ts";

const DATES = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

/** Links to games, which a player's list opens to play and a spectator's to watch. */
export function GameList({ games, reader }: { games: Game[]; reader: Reader }) {
  function item(game: Game) {
    const others = game.players
      .filter((seat) => !seat.open && seat.playerId !== reader.playerId)
      .map((seat) => nameOf(reader, seat.playerId));
    const created = game.createTime && timestampDate(game.createTime);
    return (
      <li key={game.uid}>
        <a href={`/${reader.playerId ? "play" : "watch"}/${game.gameId}`}>
          {titleOf(game)}
          {others.length > 0 && ` with ${others.join(" and ")}`}
          <small class={isToMove(game, reader.playerId) ? "urgent" : ""}>
            {statusOf(game, reader)}
          </small>
          <small>
            <time dateTime={created?.toISOString()}>{DATES.format(created)}</time>
          </small>
        </a>
      </li>
    );
  }
  return <ul class="games">{games.map(item)}</ul>;
}
