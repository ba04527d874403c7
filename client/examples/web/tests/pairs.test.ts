// Two people in Chromium, when one of them leaves, declines or comes late.

import assert from "node:assert/strict";
import { test } from "node:test";
import { LABEL } from "../shared/policy.ts";
import { refusedAs, startStack } from "./stack.ts";
import { annAfter, annAndBob, annAndGuest, PHONE, Visitor } from "./visitor.ts";

const stack = await startStack();
const { siteUrl, referee } = stack;

test("a game can be called off until both have moved, and the page says who did it", async () => {
  const { ann } = await annAndGuest(stack, "Tic-tac-toe", { clock: "No clock" });
  await ann.play(2, 2);
  await ann.press("Call off");
  await ann.sees("status", "Called off: Ann withdrew before both had moved");

  const { game } = await referee.createGame({
    label: LABEL,
    players: (await referee.getState({ gameId: ann.gameId })).game.players.map(({ playerId }) => ({
      playerId,
    })),
    clock: { firstMove: { nanos: 1_000_000 } },
  });
  await ann.page.goto(`${siteUrl}/watch/${game.gameId}`);
  await ann.sees("status", "Called off: Ann made no first move in time");
});

test("quick match passes over a player who has left, but not one who closed a second tab", async () => {
  const ann = await Visitor.at(siteUrl);
  await ann.start("Ann", "Renju", "Quick match");
  const abandoned = ann.page.url();
  await Promise.all([ann.page.waitForRequest("**/KeepWaiting"), ann.page.reload()]);
  await ann.page.goto(siteUrl);

  const bob = await Visitor.at(siteUrl);
  await bob.start("Bob", "Renju", "Quick match");
  await bob.sees("status", "Waiting for an opponent");
  await ann.page.goto(abandoned);
  await ann.sees("status", "Called off: Ann left before anybody joined");

  const tab = await bob.page.context().newPage();
  await Promise.all([tab.waitForRequest("**/KeepWaiting"), tab.goto(bob.page.url())]);
  await tab.close();
  await ann.press("Try again");
  await ann.sees("listitem", "Bob");
  assert.equal(ann.gameId, bob.gameId);
});

test("the address bar invites a friend, and a link without the invitation says what it lacks", async () => {
  const ann = await Visitor.at(siteUrl);
  await ann.start("Ann", "Tic-tac-toe", "Invite a friend");
  await ann.page.waitForURL(await ann.link("Invitation link"));
  const bob = await Visitor.at(`${siteUrl}/play/${ann.gameId}`);
  await bob.sees("paragraph", "To play, ask Ann for an invitation link.");
  await bob.page.goto(ann.page.url());
  await bob.page.getByLabel("Your name").fill("Bob");
  await bob.press("Join the game");
  await bob.sees("listitem", "Bob (you)");
  await ann.page.waitForURL(`${siteUrl}/play/${ann.gameId}`);
});

test("a result is final and counted at once, and a missed rematch can be asked for again", async () => {
  const { ann, guest } = await annAndGuest(stack, "Tic-tac-toe");
  for (const col of [0, 1, 2]) {
    await ann.play(1, col + 1);
    if (col < 2) await referee.move({ ...guest, row: 1, col });
  }
  await ann.sees("status", "You won");
  await assert.rejects(referee.undo(guest), refusedAs("GAME_OVER"));
  const won = ann.page.url();
  await ann.page.goto(siteUrl);
  await ann.page.getByRole("row", { name: "1 Ann 1 0 0", exact: true }).waitFor();

  await ann.page.goto(won);
  await ann.press("Rematch");
  await ann.sees("status", "Somebody to move");
  await referee.endGame({ gameId: ann.gameId, result: { case: "abort", value: true } });
  await ann.sees("status", "Called off");
  await ann.press("Rematch");
  await ann.sees("status", "Somebody to move");

  // A player who is still looking at the first game is led to the same one.
  const newest = ann.page.url();
  await ann.page.goto(won);
  await ann.press("Go to the rematch");
  await ann.page.waitForURL(newest);
});

test("a rematch can be declined, but not by a player who has joined it", async () => {
  const { ann, bob } = await annAndBob(siteUrl, "Tic-tac-toe");
  await ann.press("Call off");
  await bob.press("Rematch");
  await ann.press("Decline");
  await bob.sees("status", "Called off: Ann withdrew");
  await ann.page.getByText("A rematch is waiting").waitFor({ state: "detached" });

  await bob.press("Rematch");
  const first = ann.page.url();
  await ann.press("Join the rematch");
  await ann.play(2, 2);
  await ann.page.goBack({ waitUntil: "commit" });
  const tab = await ann.page.context().newPage();
  await tab.goto(first);
  for (const page of [ann.page, tab]) {
    await page.getByText("Your rematch is under way.").waitFor();
    assert.equal(await page.getByRole("button", { name: "Decline" }).count(), 0);
  }
});

test("an offer never ends without a word, and two offers of a draw make a draw", async () => {
  const { ann, guest } = await annAfter(stack, "Gomoku", "1,1 2,2");
  await ann.press("Offer a draw");
  await ann.sees("paragraph", "You offered a draw. That holds until either of you moves.");
  await ann.play(3, 3);
  await ann.sees("paragraph", "You moved, which withdrew your offer of a draw.");
  await referee.offerDraw(guest);
  await referee.move({ ...guest, row: 4, col: 4 });
  await ann.sees("paragraph", "Somebody moved, which withdrew their offer of a draw.");

  await ann.press("Undo");
  await ann.sees("paragraph", "You asked to take back");
  const offerVersion = (await referee.getState({ gameId: ann.gameId })).game.version;
  await referee.answerOffer({ ...guest, offerVersion, accept: true });
  await ann.sees("paragraph", "Your undo was accepted.");
  await ann.press("Offer a draw");
  await ann.sees("paragraph", "You offered a draw. That holds until either of you moves.");

  // The guest's offer arrives while hers is on its way.
  await ann.play(5, 5);
  await ann.page.route("**/OfferDraw", async (route) => {
    await referee.offerDraw(guest);
    await route.continue();
  });
  await ann.press("Offer a draw");
  await ann.sees("status", "Draw by agreement");
});

test("offering a draw accepts the one that is on offer", async () => {
  const { ann, guest } = await annAfter(stack, "Tic-tac-toe", "1,1 2,2");
  await referee.offerDraw(guest);
  await ann.sees("paragraph", "Somebody offers a draw.");
  await ann.press("Offer a draw");
  await ann.sees("status", "Draw by agreement");
});

test("an undo says what it takes back, in sight on a phone and in the tab's title", async () => {
  const { ann, guest, hers } = await annAndGuest(stack, "Gomoku", { device: PHONE });
  for (const [col, player] of [hers, guest, hers].entries()) {
    await referee.move({ ...player, row: 7, col });
  }
  await referee.undo(guest);
  await ann.sees("paragraph", "Somebody asks to take back their last move and your reply to it.");
  await ann.hasInSight(ann.page.getByRole("button", { name: "Decline" }));
  await ann.page.waitForFunction(() => document.title.startsWith("Somebody asks"));
  await ann.looksAt("undo-phone");
  await ann.press("Decline");
  await ann.page.getByRole("button", { name: "Decline" }).waitFor({ state: "detached" });

  await ann.press("Undo");
  await ann.sees("paragraph", "You asked to take back your last move.");
  await referee.move({ ...guest, row: 0, col: 0 });
  await ann.sees("paragraph", "Somebody declined the undo.");
});
