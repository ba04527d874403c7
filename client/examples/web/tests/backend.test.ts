// What the backend allows, whatever page calls it.

import assert from "node:assert/strict";
import { test } from "node:test";
import { createClient, type Interceptor } from "@connectrpc/connect";
import { createConnectTransport } from "@connectrpc/connect-web";
import { BotLevel } from "@tictactoe/client";
import { SiteService } from "../gen/site/v1/site_pb.js";
import { KINDS, kindOf } from "../shared/catalog.ts";
import { browserClient, refusedAs, startStack } from "./stack.ts";

const { siteUrl, proxyUrl, referee, backend } = await startStack();

/** A client that keeps its cookie. */
async function visitor(name?: string) {
  let cookie = "";
  const jar: Interceptor = (next) => async (request) => {
    request.header.set("cookie", cookie);
    const response = await next(request);
    cookie = response.header.get("set-cookie")?.split(";")[0] ?? cookie;
    return response;
  };
  const transport = createConnectTransport({ baseUrl: siteUrl, interceptors: [jar] });
  const site = createClient(SiteService, transport);
  if (name) await site.setName({ name });
  return site;
}

const INVITE = {
  requestId: "first",
  kind: "tic-tac-toe",
  pace: "untimed",
  opponent: { case: "friend", value: true },
} as const;

async function pair(host: string, guest: string) {
  const [ann, bob] = [await visitor(host), await visitor(guest)];
  const { gameId } = await ann.startGame(INVITE);
  const { invitation } = await ann.getInvitation({ gameId });
  const annId = (await ann.getToken({})).playerId;
  await bob.acceptInvitation({ gameId, invitation });
  return { ann, bob, gameId, annId, invitation };
}

/** Ann resigns once both have moved, so that the result counts. */
async function lose({ gameId, annId }: { gameId: string; annId: string }) {
  const { game } = await referee.move({ gameId, playerId: annId, row: 0, col: 0 });
  await referee.move({ gameId, playerId: game.nextPlayerId, row: 1, col: 1 });
  await referee.resign({ gameId, playerId: annId });
}

test("a name is short, visible and not a bot's, and can be changed", async () => {
  const site = await visitor("Ann");
  const blanks = ["\u200B", "\u3164", "\u2800", "\u0301"];
  for (const name of ["", "  ", "n".repeat(25), "two\nlines", "\u202Ebackwards", ...blanks]) {
    await assert.rejects(site.setName({ name }), refusedAs("BAD_NAME"));
  }
  for (const name of ["Easy bot", "BEST  BOT", "Ｅasy\u200Bbot.", "you"]) {
    await assert.rejects(site.setName({ name }), refusedAs("RESERVED_NAME"));
  }
  await site.setName({ name: " Zoë 🎲 " });
  assert.equal((await site.getName({})).name, "Zoë 🎲");
});

test("a game needs a name, and settings that the site offers", async () => {
  await assert.rejects((await visitor()).startGame(INVITE), refusedAs("NO_NAME"));
  const site = await visitor("Ann");
  for (const wrong of [
    { kind: "chess" },
    { pace: "" },
    { requestId: "" },
    { opponent: { case: undefined } },
    { opponent: { case: "bot", value: BotLevel.RANDOM } },
  ] as const) {
    await assert.rejects(site.startGame({ ...INVITE, ...wrong }), refusedAs("INVALID_FIELD"));
  }
});

test("a request id repeats a game only for the same person", async () => {
  const [ann, bob] = [await visitor("Ann"), await visitor("Bob")];
  const { gameId } = await ann.startGame(INVITE);
  assert.equal((await ann.startGame(INVITE)).gameId, gameId);
  assert.notEqual((await bob.startGame(INVITE)).gameId, gameId);
});

test("a game's id gives neither its seat nor its invitation", async () => {
  const [ann, eve] = [await visitor("Ann"), await visitor("Eve")];
  const { gameId } = await ann.startGame(INVITE);
  const move = { gameId, playerId: (await ann.getToken({})).playerId, row: 0, col: 0 };
  for (const spectator of [false, true]) {
    const { token } = await eve.getToken({ spectator });
    await assert.rejects(browserClient(proxyUrl, token).move(move), refusedAs("WRONG_SEAT"));
  }
  await assert.rejects(eve.getInvitation({ gameId }), refusedAs("NOT_A_PLAYER"));
  await assert.rejects(eve.acceptInvitation({ gameId }), refusedAs("BAD_INVITATION"));
  await assert.rejects(eve.cancelGame({ gameId }), refusedAs("NOT_A_PLAYER"));
  await assert.rejects(eve.rematch({ gameId }), refusedAs("NOT_A_PLAYER"));
});

test("a game under way cannot be joined, cancelled, analyzed or played again", async () => {
  const { ann, gameId, annId, invitation } = await pair("Ann", "Bob");
  const { game } = await referee.move({ gameId, playerId: annId, row: 0, col: 0 });
  const stale = ann.cancelGame({ gameId, version: game.version - 1n });
  await assert.rejects(stale, refusedAs("VERSION_MISMATCH"));
  await referee.move({ gameId, playerId: game.nextPlayerId, row: 1, col: 1 });
  const late = await visitor("Cy");
  await assert.rejects(late.acceptInvitation({ gameId, invitation }), refusedAs("GAME_FULL"));
  await assert.rejects(ann.cancelGame({ gameId }), refusedAs("GAME_STARTED"));
  await assert.rejects(ann.rematch({ gameId }), refusedAs("NO_RESULT"));
  await assert.rejects(ann.analyze({ gameId }), refusedAs("NO_RESULT"));
});

test("quick match draws lots for the first move, and gives a second tab the same game", async () => {
  const [ann, bob] = [await visitor("Ann"), await visitor("Bob")];
  const opponent = { case: "anyone", value: true } as const;
  const starters = new Set<string>();
  // Fair lots give forty games to the same player less than once in 10^11 runs.
  for (let round = 0; round < 40 && starters.size < 2; round++) {
    const request = { ...INVITE, requestId: `round-${round}`, opponent };
    const { gameId } = await ann.startGame(request);
    assert.equal((await ann.startGame({ ...request, requestId: `tab-${round}` })).gameId, gameId);
    assert.equal((await bob.startGame(request)).gameId, gameId);
    starters.add((await referee.getState({ gameId })).game.nextPlayerId);
  }
  assert.equal(starters.size, 2);
});

test("another product's game in the same store stays closed", async () => {
  const ann = await visitor("Ann");
  const { playerId } = await ann.getToken({});
  const { gameId } = (await referee.createGame({ players: [{ playerId }, { playerId: "O" }] }))
    .game;
  await assert.rejects(ann.cancelGame({ gameId }), refusedAs("NOT_A_PLAYER"));
  await referee.resign({ gameId, playerId });
  await assert.rejects(ann.analyze({ gameId }), refusedAs("NO_RESULT"));
  for (const spectator of [false, true]) {
    const browser = browserClient(proxyUrl, (await ann.getToken({ spectator })).token);
    await assert.rejects(browser.getState({ gameId }), refusedAs("WRONG_SEAT"));
  }
});

test("two who ask for a rematch at once get one", async () => {
  const { ann, bob, gameId, annId } = await pair("Ann", "Bob");
  await referee.resign({ gameId, playerId: annId });
  const [first, second] = await Promise.all([ann.rematch({ gameId }), bob.rematch({ gameId })]);
  assert.equal(first.gameId, second.gameId);
});

test("each kind of game is known again from its rules, in its rematch too", async () => {
  const site = await visitor("Ann");
  const opponent = { case: "bot", value: BotLevel.EASY } as const;
  for (const kind of KINDS) {
    const { gameId } = await site.startGame({
      ...INVITE,
      requestId: kind.id,
      kind: kind.id,
      opponent,
    });
    await referee.resign({ gameId, playerId: (await site.getToken({})).playerId });
    const rematch = await site.rematch({ gameId });
    assert.equal(kindOf((await referee.getState({ gameId: rematch.gameId })).game.rules), kind);
  }
});

test("a result counts once, with readers at once and after a crash", async () => {
  const { ann, gameId, annId } = await pair("Loser", "Winner");
  await lose({ gameId, annId });
  const calledOff = await ann.startGame({ ...INVITE, requestId: "second" });
  await ann.cancelGame({ gameId: calledOff.gameId });
  await Promise.all([1, 2, 3, 4].map(() => ann.getLeaderboard({})));
  await backend.stop();
  await backend.start();
  const { standings } = await ann.getLeaderboard({});
  const lines = standings.map(
    ({ name, wins, draws, losses }) => `${name} ${wins}-${draws}-${losses}`,
  );
  assert.deepEqual(
    lines.filter((line) => /^(Winner|Loser)/.test(line)),
    ["Winner 1-0-0", "Loser 0-0-1"],
  );
});

test("only the page's own files are served", async () => {
  assert.equal((await fetch(`${siteUrl}/watch/some-game`)).status, 200);
  assert.equal((await fetch(`${siteUrl}/backend/main.ts`)).status, 404);
});

test("a player below tenth place gets their own row too", async () => {
  for (let count = 0; count < 10; count++) await lose(await pair("Ann", "Bob"));
  const last = await pair("Zed", "Bob");
  await lose(last);
  const { standings } = await last.ann.getLeaderboard({});
  assert.equal(standings.length, 11);
  assert.equal(standings[10]?.name, "Zed");
  assert.ok(Number(standings[10]?.place) > 11);
  assert.equal((await (await visitor()).getLeaderboard({})).standings.length, 10);
});
