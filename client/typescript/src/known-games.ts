import type { Timestamp } from "@bufbuild/protobuf/wkt";
import type { Game, WatchGamesRequest } from "./gen/index.js";

// After a break, a server that is a little behind may tell of games that have ended again.
const CLOSED_KEPT = 10_000;

export type Known = Pick<Game, "uid" | "version"> & { updateTime: string; deadline: string };

export function knownOf({ uid, version, updateTime, deadline }: Game): Known {
  const text = (time: Timestamp | undefined) => `${time?.seconds} ${time?.nanos}`;
  return { uid, version, updateTime: text(updateTime), deadline: text(deadline) };
}

/** What the reader of `watchGames` has been given, over all its streams. */
export class KnownGames {
  /** The games that the reader is still to hear more of, by id. */
  readonly open = new Map<string, Known>();
  /** The others, by uid. */
  private readonly closed = new Map<string, Known>();

  constructor(private readonly request: WatchGamesRequest) {}

  isNews(game: Game, opening: boolean): boolean {
    const now = knownOf(game);
    const open = this.open.get(game.gameId);
    const old = open?.uid === game.uid ? open : this.closed.get(game.uid);
    if (!old || now.version > old.version) return true;
    if (now.version === old.version && now.updateTime === old.updateTime) {
      return this.request.reportDeadlines && now.deadline !== old.deadline;
    }
    // An opening is never behind, so the database has lost what the reader was given.
    return opening;
  }

  add(game: Game): void {
    const { playerId } = this.request;
    const left = playerId && game.players.every((player) => player.playerId !== playerId);
    if (!game.resultIsFinal && !left) {
      this.open.set(game.gameId, knownOf(game));
      return;
    }
    this.open.delete(game.gameId);
    this.closed.set(game.uid, knownOf(game));
    const [oldest = ""] = this.closed.keys();
    if (this.closed.size > CLOSED_KEPT) this.closed.delete(oldest);
  }
}
