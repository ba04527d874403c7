// Starting games, and seating people in them.

import {
  Code,
  type Evaluation,
  type Game,
  GameStatus,
  type Referee,
  Refusal,
  UndoPolicy,
} from "@tictactoe/client";
import type { StartGameRequest } from "../gen/site/v1/site_pb.js";
import { BOTS, KINDS, PACES } from "../shared/catalog.ts";
import { canCallOff, canRematch, LABEL, seriesOf, wasCalledOff } from "../shared/policy.ts";
import type { Database } from "./database.ts";
import { quickMatch } from "./quick-match.ts";

// People must agree to an undo, and bots always do. The move that ends a game cannot be undone, so
// a result is final at once: it reaches the leaderboard, and no undo can cross a rematch.
const HOUSE_RULES = { label: LABEL, undoPolicy: UndoPolicy.CONSENT, undoWindow: { seconds: 0n } };

const invalid = (message: string) => new Refusal(Code.InvalidArgument, "INVALID_FIELD", message);

export class Games {
  readonly #referee: Referee;
  readonly #db: Database;

  constructor(referee: Referee, db: Database) {
    this.#referee = referee;
    this.#db = db;
  }

  /** Returns the game's id. */
  async start(playerId: string, request: StartGameRequest): Promise<string> {
    const kind = KINDS.find(({ id }) => id === request.kind);
    const pace = PACES.find(({ id }) => id === request.pace);
    if (!kind) throw invalid(`kind is one of ${KINDS.map(({ id }) => id).join(", ")}`);
    if (!pace) throw invalid(`pace is one of ${PACES.map(({ id }) => id).join(", ")}`);
    if (!request.requestId) throw invalid("request_id is required");
    // With the player's id in front, nobody can repeat someone else's request.
    const requestId = `${playerId}/${request.requestId}`;
    const settings = { ...HOUSE_RULES, requestId, rules: kind.rules, clock: pace.clock };

    const { opponent } = request;
    switch (opponent.case) {
      case "bot": {
        const bot = BOTS.find(({ level }) => level === opponent.value);
        if (!bot) throw invalid("the site has no bot of that level");
        const players = [{ playerId }, { playerId: bot.id, bot: { level: bot.level } }];
        return (await this.#referee.createGame({ ...settings, players })).game.gameId;
      }
      case "friend": {
        const players = [{ playerId }, { open: true }];
        const joinTimeout = { seconds: 24n * 60n * 60n };
        const { game } = await this.#referee.createGame({ ...settings, players, joinTimeout });
        this.#db.addInvitation(game.gameId);
        return game.gameId;
      }
      case "anyone":
        return quickMatch(this.#referee, this.#db, { ...settings, playerId });
      default:
        throw invalid("opponent is required");
    }
  }

  /** A game's id lets anyone watch. Taking its open seat needs the invitation's secret too. */
  async accept(playerId: string, gameId: string, invitation: string): Promise<void> {
    if (invitation !== this.#db.invitation(gameId)) {
      throw new Refusal(Code.PermissionDenied, "BAD_INVITATION", "not this game's invitation");
    }
    await this.#referee.joinGame({ gameId, playerId, requestId: "join" });
  }

  async cancel(playerId: string, gameId: string, seen: bigint): Promise<void> {
    const game = await this.findOwn(playerId, gameId);
    if (game.status === GameStatus.ABORTED) return;
    if (!canCallOff(game)) {
      throw new Refusal(Code.FailedPrecondition, "GAME_STARTED", "both players have moved");
    }
    const when = game.status === GameStatus.WAITING ? "anybody joined" : "both had moved";
    const note = `${this.#db.name(playerId)} withdrew before ${when}`;
    const result = { case: "abort", value: true } as const;
    // The version spares a game in which somebody has joined or moved since the player looked.
    const expectedVersion = seen > 0n && seen < game.version ? seen : game.version;
    await this.#referee.endGame({ gameId, expectedVersion, note, result });
  }

  /** Each request is built from the game before it, so the second to ask gets the first's game. */
  async rematch(playerId: string, gameId: string): Promise<Game> {
    let game = await this.findOwn(playerId, gameId);
    if (!canRematch(game)) {
      throw new Refusal(Code.FailedPrecondition, "NO_RESULT", "a rematch follows a finished game");
    }
    // A rematch that is over, perhaps because one player missed it, leads on to its own rematch.
    while (game.resultIsFinal) {
      const players = game.players.map(({ playerId, bot }) => ({ playerId, bot }));
      ({ game } = await this.#referee.createGame({
        ...HOUSE_RULES,
        requestId: `after/${game.uid}`,
        rules: game.rules,
        clock: game.clock,
        players: wasCalledOff(game) ? players : players.reverse(),
        metadata: { series: seriesOf(game) },
      }));
    }
    return game;
  }

  /** Only for a game that is over, so that no player gets help. */
  async analyze(gameId: string, moveCount: number, signal: AbortSignal): Promise<Evaluation> {
    const { game, moves: played } = await this.#referee.getState({ gameId, includeMoves: true });
    // The key opens every game in the store, also those that are not the site's.
    if (game.label !== LABEL || !game.resultIsFinal) {
      throw new Refusal(Code.FailedPrecondition, "NO_RESULT", "not a finished game of this site");
    }
    if (moveCount > played.length) throw invalid(`move_count is at most ${played.length}`);
    const moves = played.slice(0, moveCount).map(({ row, col }) => ({ row, col }));
    const request = { rules: game.rules, moves, timeLimit: { nanos: 500_000_000 } };
    return (await this.#referee.analyze(request, { signal })).evaluation;
  }

  async findOwn(playerId: string, gameId: string): Promise<Game> {
    const { game } = await this.#referee.getState({ gameId });
    if (game.label !== LABEL || !game.players.some((seat) => seat.playerId === playerId)) {
      throw new Refusal(Code.PermissionDenied, "NOT_A_PLAYER", "you have no seat in this game");
    }
    return game;
  }
}
