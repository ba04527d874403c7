import { useEffect, useState } from "preact/hooks";
import type { Standing } from "../../gen/site/v1/site_pb.js";
import { site } from "../clients.ts";
import { sentenceFor } from "../refusals.ts";

/** Loads again whenever `news` changes. */
export function Leaderboard({ news }: { news: unknown }) {
  const [standings, setStandings] = useState<Standing[]>([]);
  const [note, setNote] = useState("Loading…");
  useEffect(() => {
    site.getLeaderboard({}).then(
      (reply) => {
        setStandings(reply.standings);
        setNote("No game has been finished yet.");
      },
      (error) => setNote(sentenceFor(error)),
    );
  }, [news]);

  return (
    <section class="card stack" aria-labelledby="leaderboard">
      <h2 id="leaderboard">Leaderboard</h2>
      {standings.length ? (
        <table>
          <thead>
            <tr>
              <th scope="col">Player</th>
              <th scope="col">Won</th>
              <th scope="col">Drawn</th>
              <th scope="col">Lost</th>
            </tr>
          </thead>
          <tbody>
            {standings.map(({ playerId, name, wins, draws, losses }) => (
              <tr key={playerId}>
                <th scope="row">{name}</th>
                <td>{wins}</td>
                <td>{draws}</td>
                <td>{losses}</td>
              </tr>
            ))}
          </tbody>
        </table>
      ) : (
        <small>{note}</small>
      )}
    </section>
  );
}
