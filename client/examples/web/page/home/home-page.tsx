import { useState } from "preact/hooks";
import { site } from "../backend.ts";
import { Notices } from "../notices.tsx";
import { followMyGames } from "../open-games.ts";
import { useAction } from "../use-action.ts";
import { once, useLive } from "../use-live.ts";
import { Leaderboard } from "./leaderboard.tsx";
import { loadFinished, MyGames } from "./my-games.tsx";
import { NewGame } from "./new-game.tsx";

export function HomePage() {
  const [pages, setPages] = useState(1);
  const live = useLive(followMyGames, []);
  const open = live.value;
  // What is over changes when a game leaves the open ones, so it is read again then.
  const openIds = open?.games.map((game) => game.uid).join();
  const past = useLive(
    open &&
      once((signal) =>
        Promise.all([loadFinished(open, pages, signal), site.getLeaderboard({}, { signal })]),
      ),
    [openIds, pages],
  );
  const [finished, leaders] = past.value ?? [];
  const { act, busy, problem } = useAction();
  return (
    <div class="home" data-busy={busy}>
      <NewGame act={act} />
      <div class="stack">
        <MyGames open={open} finished={finished} onMore={() => setPages(pages + 1)} />
        <a class="card" href="/live">Watch live games</a>
        <Leaderboard standings={leaders?.standings} />
      </div>
      <Notices live={past.reconnecting || past.error ? past : live} problem={problem} />
    </div>
  );
}
