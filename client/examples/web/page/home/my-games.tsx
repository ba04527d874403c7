import type { Game } from "@tictactoe/client";
import { isToMove, LABEL } from "../../shared/policy.ts";
import { type Access, learnNames } from "../access.ts";
import { GameList } from "../game-list.tsx";
import type { OpenGames } from "../open-games.ts";

/** The newest pages of the visitor's games that are over. */
export async function loadFinished(
  { referee, playerId }: Access,
  pages: number,
  signal: AbortSignal,
) {
  const mine = { label: LABEL, playerId, resultIsFinal: true, newestFirst: true, pageSize: 20 };
  const games: Game[] = [];
  let pageToken = "";
  for (let page = 0; playerId && page < pages && (page === 0 || pageToken); page++) {
    const next = await referee.listGames({ ...mine, pageToken }, { signal });
    games.push(...next.games);
    pageToken = next.nextPageToken;
  }
  await learnNames(games, signal);
  return { games, hasMore: pageToken !== "" };
}

interface Props {
  open: OpenGames | undefined;
  finished: { games: Game[]; hasMore: boolean } | undefined;
  onMore: () => void;
}

/** First come the games that wait for the visitor's move, and last those that are over. */
export function MyGames({ open, finished, onMore }: Props) {
  const over = finished?.games ?? [];
  const waits = (game: Game) => Number(isToMove(game, open?.playerId ?? ""));
  const games = (open?.games ?? [])
    .filter((game) => !over.some(({ uid }) => uid === game.uid))
    .sort((a, b) => waits(b) - waits(a))
    .concat(over);
  return (
    <section class="card stack" aria-labelledby="my-games">
      <h2 id="my-games">My games</h2>
      {open && games.length > 0 ? (
        <GameList games={games} reader={open} />
      ) : (
        <small>{finished ? "The games that you play appear here." : "Loading…"}</small>
      )}
      {finished?.hasMore && (
        <button type="button" onClick={onMore}>
          Show older games
        </button>
      )}
    </section>
  );
}
