import { useState } from "preact/hooks";
import { site } from "../backend.ts";
import { Notices } from "../notices.tsx";
import { followMyGames } from "../open-games.ts";
import { useAction } from "../use-action.ts";
import { once, polling, useLive } from "../use-live.ts";
import { Leaderboard } from "./leaderboard.tsx";
import { loadFinished, MyGames } from "./my-games.tsx";
import { NewGame } from "./new-game.tsx";

// Other people's results reach no stream of the visitor's.
const readLeaders = polling((signal) => site.getLeaderboard({}, { signal }), 30_000);

export function HomePage() {
  const [pages, setPages] = useState(1);
  const live = useLive(followMyGames, []);
  const open = live.value;
  // What is over changes when a game leaves the open ones, so it is read again then.
  const openIds = open?.games.map((game) => game.uid).join();
  const past = useLive(open && once((signal) => loadFinished(open, pages, signal)), [
    openIds,
    pages,
  ]);
  const leaders = useLive(open && readLeaders, [openIds]);
  const troubled = [live, past, leaders].find((each) => each.reconnecting || each.error);
  const { act, busy, problem } = useAction();
  return (
    <div class="home" data-busy={busy}>
      <NewGame act={act} />
      <div class="stack">
        <MyGames open={open} finished={past.value} onMore={() => setPages(pages + 1)} />
        <a class="card" href="/live">
          Watch live games
        </a>
        <Leaderboard standings={leaders.value?.standings} visitorId={open?.playerId} />
      </div>
      <Notices live={troubled ?? live} problem={problem} />
    </div>
  );
}
