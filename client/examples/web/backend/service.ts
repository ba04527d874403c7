// The calls of proto/site/v1/site.proto.

import { timestampNow } from "@bufbuild/protobuf/wkt";
import type { ServiceImpl } from "@connectrpc/connect";
import type { SiteService } from "../gen/site/v1/site_pb.js";
import type { Game } from "../gen/tictactoe/v1/game_pb.js";
import { HEARTBEAT_SECONDS } from "../shared/calls.ts";
import type { Database } from "./database.ts";
import { Games, hasSeat } from "./games.ts";
import { catchUp } from "./leaderboard.ts";
import { LABEL, type Referee } from "./referee.ts";
import { playerIdOf, setName, visitor } from "./sessions.ts";

/** When a token runs out its watch ends, and the page asks for another. */
const TOKEN_TTL = { seconds: 60n * 60n };

export function siteService(
  referee: Referee,
  db: Database,
  refereeUrl: string,
): ServiceImpl<typeof SiteService> {
  const games = new Games(referee, db);
  const namesIn = (list: Game[]) =>
    db.names(list.flatMap((game) => game.players.map((player) => player.playerId)));

  return {
    getName: (_, call) => ({ name: visitor(db, call)?.name }),

    setName({ name }, call) {
      setName(db, call, name);
      return {};
    },

    async startGame(request, call) {
      const { gameId } = await games.start(playerIdOf(db, call), request);
      return { gameId };
    },

    async acceptInvitation({ gameId, invitation }, call) {
      await games.accept(playerIdOf(db, call), gameId, invitation);
      return {};
    },

    async cancelGame({ gameId }, call) {
      await games.cancel(playerIdOf(db, call), gameId);
      return {};
    },

    async rematch(request, call) {
      const { gameId } = await games.rematch(playerIdOf(db, call), request.gameId);
      return { gameId };
    },

    async openGame({ gameId, spectate }, call) {
      const game = await games.find(gameId);
      const visitorId = visitor(db, call)?.id;
      const playerId = !spectate && hasSeat(game, visitorId) ? visitorId : undefined;
      const { seatToken } = await referee.getSeatToken({
        gameId,
        playerId,
        spectator: !playerId,
        ttl: TOKEN_TTL,
      });
      return {
        refereeUrl,
        token: seatToken,
        playerId,
        names: namesIn([game]),
        invitation: playerId && db.invitation(gameId),
        now: timestampNow(),
      };
    },

    // The referee's stream leaves out old results, so it only says when to list the games again.
    async *watchMyGames(_, call) {
      const playerId = playerIdOf(db, call);
      const mine = { playerId, label: LABEL };
      const heartbeat = { seconds: BigInt(HEARTBEAT_SECONDS) };
      let caughtUp = false;
      for await (const news of referee.watchGames(
        { ...mine, heartbeat },
        { signal: call.signal },
      )) {
        caughtUp ||= news.caughtUp;
        if (!caughtUp) continue;
        const latest = await referee.listGames({ ...mine, newestFirst: true, pageSize: 20 });
        yield { playerId, games: latest.games, names: namesIn(latest.games) };
      }
    },

    async getLeaderboard() {
      await catchUp(referee, db);
      return { standings: db.leaders(10) };
    },
  };
}
