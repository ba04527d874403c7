import { useKnownName } from "../name-field.tsx";
import { Notices } from "../notices.tsx";
import { useAction } from "../use-action.ts";
import { useStream } from "../use-stream.ts";
import { Leaderboard } from "./leaderboard.tsx";
import { MyGames, watchMyGames } from "./my-games.tsx";
import { NewGame } from "./new-game.tsx";

export function HomePage() {
  const name = useKnownName();
  const mine = useStream(name ? watchMyGames : undefined);
  const { act, busy, problem } = useAction();
  return (
    <div class="home" data-busy={busy}>
      <NewGame name={name} act={act} />
      <div class="stack">
        <MyGames mine={mine.value} />
        <Leaderboard news={mine.value} />
      </div>
      <Notices stream={mine} problem={problem} />
    </div>
  );
}
