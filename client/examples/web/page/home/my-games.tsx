import type { WatchMyGamesResponse } from "../../gen/site/v1/site_pb.js";
import { site } from "../clients.ts";
import { nameOf, statusOf, titleOf } from "../words.ts";

export const watchMyGames = (signal: AbortSignal) => site.watchMyGames({}, { signal });

export function MyGames({ mine }: { mine: WatchMyGamesResponse | undefined }) {
  return (
    <section class="card stack" aria-labelledby="my-games">
      <h2 id="my-games">My games</h2>
      {mine?.games.length ? (
        <ul class="games">
          {mine.games.map((game) => {
            const other = game.players.find(
              (seat) => !seat.open && seat.playerId !== mine.playerId,
            );
            return (
              <li key={game.uid}>
                <a href={`/play/${game.gameId}`}>
                  {titleOf(game)}
                  {other && ` with ${nameOf(mine, other.playerId)}`}
                  <small class={game.nextPlayerId === mine.playerId ? "urgent" : ""}>
                    {statusOf(game, mine)}
                  </small>
                </a>
              </li>
            );
          })}
        </ul>
      ) : (
        <small>The games that you play appear here.</small>
      )}
    </section>
  );
}
