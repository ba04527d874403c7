// The referee pairs whoever asks. Only the site knows whether a player who waits is still there.

import { setTimeout } from "node:timers/promises";
import {
  type Game,
  GameStatus,
  type JoinOrCreateGameRequest,
  type Referee,
  Refusal,
} from "@tictactoe/client";
import { LABEL } from "../shared/policy.ts";
import type { Database } from "./database.ts";

const LOAD_MS = 15_000;
const HOLD_MS = 4000;
const RELOAD_MS = 2000;

// A seat is attended while its page loads, and then while any tab has a `keepWaiting` under way.
const loading = new Set<string>();
const tabs = new Set<{ seat: string }>();
const seatOf = (gameId: string, playerId = "") => `${gameId}/${playerId}`;

type Request = Exclude<Parameters<Referee["joinOrCreateGame"]>[0], JoinOrCreateGameRequest>;

/** Returns the id of the game that the player has joined, or waits in. */
export async function quickMatch(referee: Referee, db: Database, request: Request) {
  await callOffAbandoned(referee, db);
  try {
    const joinTimeout = { seconds: 5n * 60n };
    const { game } = await referee.joinOrCreateGame({ ...request, joinTimeout, randomSeats: true });
    const seat = seatOf(game.gameId, request.playerId);
    loading.add(seat);
    setTimeout(LOAD_MS).then(() => loading.delete(seat));
    return game.gameId;
  } catch (error) {
    // The player is waiting for such a game already, in another tab.
    const { reason, facts } = Refusal.from(error);
    if (reason === "ALREADY_SEATED" && facts.game_id) return facts.game_id;
    throw error;
  }
}

/** Holds the call for a while. A page that is closed or left breaks it off. */
export async function keepWaiting(gameId: string, playerId: string, call: AbortSignal) {
  const tab = { seat: seatOf(gameId, playerId) };
  loading.delete(tab.seat);
  tabs.add(tab);
  await setTimeout(HOLD_MS, null, { signal: call }).catch(() => {});
  tabs.delete(tab);
}

async function callOffAbandoned(referee: Referee, db: Database): Promise<void> {
  function isAbandoned({ gameId, players }: Game) {
    const seat = seatOf(gameId, players[0]?.playerId);
    const attended = loading.has(seat) || [...tabs].some((tab) => tab.seat === seat);
    return !attended && !db.invitation(gameId);
  }
  const waiting = { label: LABEL, status: GameStatus.WAITING, newestFirst: true, pageSize: 200 };
  const suspects = (await referee.listGames(waiting)).games.filter(isAbandoned);
  // A page may only be between two calls, or reloading.
  if (suspects.length > 0) await setTimeout(RELOAD_MS);
  for (const { gameId, version, players } of suspects.filter(isAbandoned)) {
    const note = `${db.name(players[0]?.playerId ?? "")} left before anybody joined`;
    const result = { case: "abort", value: true } as const;
    // The version spares a game that has started or ended meanwhile.
    await referee.endGame({ gameId, expectedVersion: version, note, result }).catch((error) => {
      const { reason } = Refusal.from(error);
      if (!["VERSION_MISMATCH", "GAME_OVER", "GAME_NOT_FOUND"].includes(reason)) throw error;
    });
  }
}
