// The site in Chromium, while things break.

import { test } from "node:test";
import { LABEL } from "../shared/policy.ts";
import { startStack } from "./stack.ts";
import { annAndBob, Visitor } from "./visitor.ts";

const { siteUrl, referee, server, proxy, backend } = await startStack();

const reconnected = ({ page }: Visitor) =>
  page.getByText("Reconnecting…").waitFor({ state: "detached" });

test("a game goes on through a reload, a restart of the server, and a crash of everything", async () => {
  const { ann, bob } = await annAndBob(siteUrl, "Tic-tac-toe");
  await ann.play(2, 2);
  await bob.page.reload();
  await bob.seesCell("Row 2, column 2: X, last move");

  await server.stop("SIGTERM");
  await bob.sees("alert", "Reconnecting…");
  await bob.looksAt("reconnecting-phone");
  await ann.page.reload();
  await ann.sees("alert", "Reconnecting…");
  // A move that is made while the server is away is sent until it is back.
  await bob.click(1, 1);
  await server.start();
  await ann.seesCell("Row 1, column 1: O, last move");
  await reconnected(bob);

  await Promise.all([server, proxy, backend].map((part) => part.stop()));
  await ann.sees("alert", "Reconnecting…");
  await Promise.all([server, proxy, backend].map((part) => part.start()));
  await reconnected(ann);
  await ann.play(3, 3);
  await bob.seesCell("Row 3, column 3: X, last move");
});

test("a page whose token has ended gets another, and its replay needs none", async () => {
  const ann = await Visitor.at(siteUrl);
  await ann.start("Ann", "Tic-tac-toe", "Play a bot");
  const gameId = ann.gameId;
  const playerId = (await referee.getState({ gameId })).game?.nextPlayerId;
  await referee.revokeTokens({ label: LABEL, playerId });
  await referee.move({ gameId, playerId, row: 1, col: 1 });
  await ann.seesCell("Row 2, column 2: X");
  await ann.sees("status", /Easy bot played .* Your turn/);
  await ann.press("Resign");
  await ann.sees("status", "Easy bot won");

  await referee.revokeTokens({ label: LABEL, playerId });
  await ann.press("Replay");
  await ann.page.getByLabel("Move 0 of 2").waitFor();
});

test("a stream that stays silent is given up and opened again", async () => {
  const ann = await Visitor.at(siteUrl);
  await ann.start("Ann", "Tic-tac-toe", "Play a bot");
  await ann.page.clock.install();
  await ann.page.route("**/WatchGame", () => {}, { times: 1 });
  await Promise.all([ann.page.waitForRequest("**/WatchGame"), ann.page.reload()]);
  await ann.page.clock.fastForward(5000);
  await ann.sees("status", "Your turn");
});

test("hidden tabs show their turn in the title, and leave connections for the others", async () => {
  const ann = await Visitor.at(siteUrl);
  await ann.start("Ann", "Tic-tac-toe", "Invite a friend");
  const { gameId } = ann;
  const tabs = [];
  // A browser allows six connections to a host.
  for (let count = 0; count < 6; count++) {
    const tab = await ann.page.context().newPage();
    await tab.addInitScript(() => Object.defineProperty(document, "hidden", { value: true }));
    await tab.goto(ann.page.url());
    await tab.waitForFunction(() => document.title.startsWith("Waiting for an opponent"));
    tabs.push(tab);
  }
  await referee.joinGame({ gameId, playerId: "guest" });
  for (const tab of tabs) await tab.waitForFunction(() => document.title.startsWith("Your turn"));
  await ann.play(2, 2);
  for (const tab of tabs) await tab.waitForFunction(() => document.title.includes("to move"));
});
