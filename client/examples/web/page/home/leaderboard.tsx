import type { Standing } from "../../gen/site/v1/site_pb.js";

interface Props {
  standings: Standing[] | undefined;
  visitorId: string | undefined;
}

export function Leaderboard({ standings, visitorId }: Props) {
  return (
    <section class="card stack" aria-labelledby="leaderboard">
      <h2 id="leaderboard">Leaderboard</h2>
      {standings?.length ? (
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
            {standings.map(({ playerId, place, name, wins, draws, losses }) => (
              <tr key={playerId} aria-current={playerId === visitorId}>
                <th scope="row">
                  <small>{place}</small> {name}
                </th>
                <td>{wins}</td>
                <td>{draws}</td>
                <td>{losses}</td>
              </tr>
            ))}
          </tbody>
        </table>
      ) : (
        <small>{standings ? "No game has been finished yet." : "Loading…"}</small>
      )}
    </section>
  );
}
