// The home page in Chromium: finding games again.

import assert from "node:assert/strict";
import { test } from "node:test";
import { LABEL } from "../shared/policy.ts";
import { startStack } from "./stack.ts";
import { annAndGuest, Visitor } from "./visitor.ts";

const stack = await startStack();
const { siteUrl, referee, backend } = stack;

test("a first game is listed after Back, and older games are listed on request", async () => {
  const ann = await Visitor.at(siteUrl);
  await ann.start("Ann", "Gomoku", "Play a bot");
  const { gameId } = ann;
  const playerId = (await referee.getState({ gameId })).game.nextPlayerId;
  await ann.page.goBack({ waitUntil: "commit" });
  await ann.sees("link", "Gomoku with Easy bot");

  const players = [{ playerId }, { playerId: "guest" }];
  const result = { case: "abort", value: true } as const;
  await referee.endGame({ gameId, result });
  for (let count = 0; count < 20; count++) {
    const { game } = await referee.createGame({ label: LABEL, players });
    await referee.endGame({ gameId: game.gameId, result });
  }
  await ann.page.reload();
  await ann.press("Show older games");
  await ann.sees("link", "Gomoku with Easy bot");
  assert.equal(await ann.page.getByRole("listitem").count(), 21);
  assert.equal(await ann.page.getByRole("button", { name: "Show older games" }).count(), 0);
});

test("a home page that opens during an outage fills in afterwards", async () => {
  const ann = await Visitor.at(siteUrl);
  await ann.start("Ann", "Tic-tac-toe", "Play a bot");
  await ann.page.route("**/site.v1.SiteService/*", (route) => route.abort());
  await ann.page.goto(siteUrl);
  await ann.sees("alert", "Reconnecting…");
  await backend.stop();
  await ann.page.unrouteAll();
  await backend.start();
  await ann.sees("link", "Tic-tac-toe with Easy bot");
  await ann.page.getByText("No game has been finished yet.").waitFor();
  await ann.page.locator("input[value=Ann]").waitFor();
  assert.equal(await ann.page.getByRole("alert").innerText(), "");
});

test("a player's list and the list of live games follow a game, each on one stream", async () => {
  const { ann, guest, hers } = await annAndGuest(stack, "Connect Four");
  const cy = await Visitor.at(siteUrl);
  await cy.page.getByRole("link", { name: "Watch live games" }).click();
  await cy.sees("link", /Connect Four with Ann and Somebody.*Ann to move/);
  await cy.looksAt("live");
  await ann.page.goto(siteUrl);
  await ann.page.locator("a .urgent", { hasText: "Your turn" }).waitFor();
  await ann.sees("time", String(new Date().getFullYear()));
  await ann.page.getByText("No game has been finished yet.").waitFor();

  const calls = [ann.recordCalls(), cy.recordCalls()];
  await referee.move({ ...hers, col: 0 });
  await ann.sees("link", "Somebody to move");
  await cy.sees("link", "Somebody to move");
  await referee.move({ ...guest, col: 0 });
  await ann.sees("link", "Your turn");
  assert.deepEqual(
    calls.flat().filter((call) => call !== "GetLeaderboard"),
    [],
  );

  await cy.page.getByRole("link", { name: "Connect Four" }).click();
  await cy.seesCell("Row 5, column 1: O, last move");
  await cy.page.goBack({ waitUntil: "commit" });
  await cy.sees("link", "Connect Four");
  await referee.resign(guest);
  await ann.sees("link", "You won by resignation");
  await ann.sees("row", "Ann");
  await cy.page.getByRole("link", { name: "Connect Four" }).waitFor({ state: "detached" });
});
