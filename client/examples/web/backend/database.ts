// What the referee leaves to a product: who people are, and how they rank. Games are not here.

import { createHash, randomBytes } from "node:crypto";
import { DatabaseSync } from "node:sqlite";
import { BOTS } from "../shared/catalog.ts";

export interface Person {
  id: string;
  name: string;
}

export interface Score {
  playerId: string;
  wins: number;
  draws: number;
  losses: number;
}

const SCHEMA = `
  CREATE TABLE IF NOT EXISTS players (
    id TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    session_digest TEXT UNIQUE,
    wins INTEGER NOT NULL DEFAULT 0,
    draws INTEGER NOT NULL DEFAULT 0,
    losses INTEGER NOT NULL DEFAULT 0
  );
  CREATE TABLE IF NOT EXISTS invitations (game_id TEXT PRIMARY KEY, secret TEXT NOT NULL);
  CREATE TABLE IF NOT EXISTS feed (cursor TEXT NOT NULL);
  INSERT INTO feed SELECT '' WHERE NOT EXISTS (SELECT * FROM feed);
`;

const newSecret = () => randomBytes(16).toString("base64url");
const digest = (session: string) => createHash("sha256").update(session).digest("hex");

export class Database {
  readonly #db: DatabaseSync;

  constructor(path: string) {
    this.#db = new DatabaseSync(path);
    this.#db.exec(SCHEMA);
    for (const bot of BOTS) {
      this.#run(
        "INSERT OR IGNORE INTO players (id, name) VALUES (?, ?)",
        bot.id,
        `${bot.title} bot`,
      );
    }
  }

  /** Returns the new person's session, a secret. Their player id is public. */
  addPerson(name: string): string {
    const session = newSecret();
    const sql = "INSERT INTO players (id, name, session_digest) VALUES (?, ?, ?)";
    this.#run(sql, crypto.randomUUID(), name, digest(session));
    return session;
  }

  person(session: string): Person | undefined {
    const sql = "SELECT id, name FROM players WHERE session_digest = ?";
    return this.#rows<Person>(sql, digest(session))[0];
  }

  rename(playerId: string, name: string): void {
    this.#run("UPDATE players SET name = ? WHERE id = ?", name, playerId);
  }

  name(playerId: string): string {
    return this.names([playerId])[playerId] ?? "Somebody";
  }

  names(playerIds: string[]): Record<string, string> {
    const sql = "SELECT id, name FROM players WHERE id IN (SELECT value FROM json_each(?))";
    const people = this.#rows<Person>(sql, JSON.stringify(playerIds));
    return Object.fromEntries(people.map(({ id, name }) => [id, name]));
  }

  /** Keeps the game's invitation, if it has one already. */
  addInvitation(gameId: string): void {
    this.#run("INSERT OR IGNORE INTO invitations VALUES (?, ?)", gameId, newSecret());
  }

  invitation(gameId: string): string | undefined {
    const sql = "SELECT secret FROM invitations WHERE game_id = ?";
    return this.#rows<{ secret: string }>(sql, gameId)[0]?.secret;
  }

  /** How far the scores have followed the referee's feed of results. */
  cursor(): string {
    return this.#rows<{ cursor: string }>("SELECT cursor FROM feed")[0]?.cursor ?? "";
  }

  /**
   * Adds a page's scores and moves the cursor past it in one transaction, so that each result
   * counts exactly once. Does nothing if another reader has moved the cursor on from `from`.
   */
  addScores(scores: Score[], from: string, to: string): void {
    this.#db.exec("BEGIN IMMEDIATE");
    try {
      if (this.cursor() === from) {
        const sql =
          "UPDATE players SET wins = wins + ?, draws = draws + ?, losses = losses + ? WHERE id = ?";
        for (const { playerId, wins, draws, losses } of scores) {
          this.#run(sql, wins, draws, losses, playerId);
        }
        this.#run("UPDATE feed SET cursor = ?", to);
      }
      this.#db.exec("COMMIT");
    } finally {
      if (this.#db.isTransaction) this.#db.exec("ROLLBACK");
    }
  }

  /** The best `count` players, and this one wherever they stand. A draw is worth half a win. */
  leaders(count: number, playerId = ""): (Score & { name: string; place: number })[] {
    const sql = `SELECT * FROM (
        SELECT id AS playerId, name, wins, draws, losses,
          rank() OVER (ORDER BY 2 * wins + draws DESC, losses) AS place,
          row_number() OVER (ORDER BY 2 * wins + draws DESC, losses, name) AS line
        FROM players WHERE wins + draws + losses > 0
      ) WHERE line <= ? OR playerId = ? ORDER BY line`;
    return this.#rows(sql, count, playerId);
  }

  #run(sql: string, ...values: (string | number)[]): void {
    this.#db.prepare(sql).run(...values);
  }

  #rows<Row>(sql: string, ...values: (string | number)[]): Row[] {
    return this.#db.prepare(sql).all(...values) as Row[];
  }
}
