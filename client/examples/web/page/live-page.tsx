import { GameStatus } from "@tictactoe/client";
import { GameList } from "./game-list.tsx";
import { Notices } from "./notices.tsx";
import { followAllGames } from "./open-games.ts";
import { useLive } from "./use-live.ts";

export function LivePage() {
  const live = useLive(followAllGames, []);
  const games = live.value?.games.filter((game) => game.status === GameStatus.IN_PROGRESS) ?? [];
  return (
    <section class="live card stack">
      <h1>Live games</h1>
      {live.value && games.length > 0 ? (
        <GameList games={games} reader={live.value} />
      ) : (
        <small>{live.value ? "Nobody is playing just now." : "Loading…"}</small>
      )}
      <Notices live={live} problem="" />
    </section>
  );
}
