// The site in Chromium, when all goes well.

import assert from "node:assert/strict";
import { test } from "node:test";
import { startStack } from "./stack.ts";
import { alternate, annAndBob, PHONE, Visitor } from "./visitor.ts";

const { siteUrl } = await startStack();

test("two play before a spectator, who replays the game, and they meet again", async () => {
  const { ann, bob, invitation } = await annAndBob(siteUrl, "Connect Four");
  const cy = await Visitor.at(invitation);
  await cy.sees("paragraph", "This invitation no longer works, because the seat has been taken.");
  await cy.page.goto(await ann.link("Link for spectators"));
  await cy.sees("status", "Ann to move");
  await bob.click(1, 1);
  await bob.sees("alert", "It is not your turn.");

  const calls = [ann.recordCalls(), cy.recordCalls()];
  // A disc drops, wherever in its column the click is.
  await alternate(ann, bob, "1,4 1,5");
  await cy.seesCell("Row 6, column 5: O, last move");
  await ann.seesCell("Row 5, column 5: empty");
  await ann.seesCell("Row 4, column 5: empty, not playable");

  await ann.play(1, 1);
  await ann.press("Undo");
  await bob.sees("paragraph", "Ann asks to take back their last move.");
  await bob.looksAt("offer-phone");
  await bob.press("Accept");
  await cy.seesCell("Row 6, column 1: empty");

  await alternate(ann, bob, "1,5 1,6 1,7 1,6 1,6 1,7 1,4 1,7");
  await ann.play(1, 7);
  await ann.sees("status", "You won");
  await bob.sees("status", "Ann won");
  await cy.seesCell("Row 3, column 7: X, last move, in the line");
  assert.equal(await cy.page.getByRole("button", { name: /in the line/ }).count(), 4);
  assert.equal(await cy.page.getByRole("button", { name: /Undo|Rematch/ }).count(), 0);
  await ann.looksAt("won");
  assert.ok(!calls.flat().includes("GetState"), `the pages called ${calls}`);

  // The move that was taken back is not among the eleven.
  await cy.press("Replay");
  await cy.page.getByLabel("Move 0 of 11").waitFor();
  await cy.seesCell("Row 6, column 4: empty");
  await cy.press("Next move");
  await cy.seesCell("Row 6, column 4: X, last move");
  await cy.page.getByRole("slider").fill("3");
  await cy.seesCell("Row 5, column 5: X, last move");
  await cy.looksAt("replay");

  await bob.press("Rematch");
  await ann.press("Join the rematch");
  await bob.sees("status", "Your turn");
  await ann.sees("status", "Bob to move");
});

test("strangers meet in a quick match, and their draw reaches the lists", async () => {
  const name = "<img src=x><b>Dee</b>";
  const dee = await Visitor.at(siteUrl);
  await dee.start(name, "Gomoku", "Quick match");
  await dee.sees("status", "Waiting for an opponent");
  const eve = await Visitor.at(siteUrl, PHONE);
  await eve.start("Eve", "Gomoku", "Quick match");
  await eve.sees("listitem", name);
  // The seats are drawn by lot.
  if ((await eve.page.getByRole("status").innerText()) === "Your turn")
    await eve.play(1, 1, { aimFirst: true });

  await dee.play(8, 8);
  await eve.play(2, 2, { aimFirst: true });
  await dee.play(9, 9);
  await eve.sees("status", "Your turn");
  await eve.press("Offer a draw");
  await eve.sees("paragraph", "You offered a draw.");
  await dee.press("Decline");
  await eve.sees("paragraph", `${name} declined the draw.`);
  await eve.play(7, 9, { aimFirst: true });
  await dee.sees("status", "Your turn");
  await dee.press("Offer a draw");
  await eve.sees("paragraph", `${name} offers a draw.`);
  await eve.press("Accept");
  await eve.sees("status", "Draw by agreement");
  await eve.looksAt("gomoku-phone");

  await eve.page.goto(siteUrl);
  await eve.sees("link", `Gomoku with ${name}`);
  await eve.page.getByRole("row", { name: `${name} 0 1 0` }).waitFor();
  assert.equal(await eve.page.getByLabel("Your name").inputValue(), "Eve");
  await eve.looksAt("home-phone");
  await dee.page.goto(siteUrl);
  await dee.sees("link", "Draw by agreement");
  await dee.looksAt("home");
});

test("a game with a bot needs only the keyboard", async () => {
  const fay = await Visitor.at(siteUrl, { colorScheme: "dark" });
  const type = async (...keys: string[]) => {
    await fay.idle();
    for (const key of keys) await fay.page.keyboard.press(key);
  };
  await type("Tab", "Tab", "F", "a", "y", "Enter");
  await fay.sees("status", "Your turn");

  // Past the home link, the board is entered at its middle, and its edge stops the arrows.
  await type("Tab", "Tab", "ArrowUp", "ArrowUp", "ArrowRight", "Space");
  await fay.sees("status", /Easy bot played row \d, column \d. Your turn/);
  await fay.seesCell("Row 1, column 3: X");
  await type("Enter");
  await fay.sees("alert", "That cell is taken.");
  await fay.looksAt("keyboard-dark");

  await type("Tab", "Enter"); // Undo, of the bot's reply too.
  await fay.seesCell("Row 1, column 3: empty");
  assert.equal(await fay.page.getByRole("button", { name: /: empty$/ }).count(), 9);
  await fay.play(2, 2);
  await fay.press("Resign");
  await fay.sees("status", "Easy bot won by resignation");

  await fay.press("Rematch");
  await fay.sees("status", /Easy bot played .* Your turn/);
});

test("an invitation can be called off, and a wrong link is explained", async () => {
  const ann = await Visitor.at(siteUrl, PHONE);
  await ann.start("Ann", "Tic-tac-toe", "Invite a friend", "No clock");
  await ann.looksAt("waiting-phone");
  const bob = await Visitor.at(`${await ann.link("Invitation link")}-mistyped`);
  await bob.sees("paragraph", "Ann invites you to play this game.");
  await bob.page.getByLabel("Your name").fill("Bob");
  await bob.press("Join the game");
  await bob.sees("alert", "This invitation is not valid.");
  await ann.press("Call off");
  await bob.sees("status", "Called off: Ann withdrew before anybody joined");
  await bob.sees("paragraph", "This invitation no longer works, because the game is off.");
  await bob.page.goto(`${siteUrl}/play/no-such-game`);
  await bob.sees("alert", "There is no such game.");
});
