// The calls of proto/site/v1/site.proto.

import { timestampNow } from "@bufbuild/protobuf/wkt";
import type { ServiceImpl } from "@connectrpc/connect";
import type { Referee } from "@tictactoe/client";
import type { SiteService } from "../gen/site/v1/site_pb.js";
import { LABEL } from "../shared/policy.ts";
import type { Database } from "./database.ts";
import { Games } from "./games.ts";
import { catchUp } from "./leaderboard.ts";
import { keepWaiting } from "./quick-match.ts";
import { playerIdOf, setName, visitor } from "./sessions.ts";

/** When a token runs out the page's client asks for another. */
const TOKEN_TTL = { seconds: 60n * 60n };

export function siteService(
  referee: Referee,
  db: Database,
  refereeUrl: string,
): ServiceImpl<typeof SiteService> {
  const games = new Games(referee, db);

  return {
    getName: (_, call) => ({ name: visitor(db, call)?.name }),

    setName({ name }, call) {
      setName(db, call, name);
      return {};
    },

    getNames: ({ playerIds }) => ({ names: db.names(playerIds) }),

    async getToken({ spectator }, call) {
      const playerId = spectator ? undefined : visitor(db, call)?.id;
      const request = { label: LABEL, playerId, spectator: !playerId, ttl: TOKEN_TTL };
      const { seatToken } = await referee.getSeatToken(request);
      return { refereeUrl, token: seatToken, playerId, now: timestampNow() };
    },

    async startGame(request, call) {
      return { gameId: await games.start(playerIdOf(db, call), request) };
    },

    async keepWaiting({ gameId }, call) {
      await keepWaiting(gameId, playerIdOf(db, call), call.signal);
      return {};
    },

    async getInvitation({ gameId }, call) {
      await games.findOwn(playerIdOf(db, call), gameId);
      return { invitation: db.invitation(gameId) };
    },

    async acceptInvitation({ gameId, invitation }, call) {
      await games.accept(playerIdOf(db, call), gameId, invitation);
      return {};
    },

    async cancelGame({ gameId, version }, call) {
      await games.cancel(playerIdOf(db, call), gameId, version);
      return {};
    },

    async rematch(request, call) {
      const { gameId } = await games.rematch(playerIdOf(db, call), request.gameId);
      return { gameId };
    },

    async analyze({ gameId, moveCount }, call) {
      return { evaluation: await games.analyze(gameId, moveCount, call.signal) };
    },

    async getLeaderboard(_, call) {
      await catchUp(referee, db);
      return { standings: db.leaders(10, visitor(db, call)?.id) };
    },
  };
}
