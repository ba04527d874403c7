// The variants in Chromium. The page shows their rules without knowing them.

import assert from "node:assert/strict";
import { test } from "node:test";
import { startStack } from "./stack.ts";
import { annAfter, PHONE } from "./visitor.ts";

const stack = await startStack();

test("in misère, the line is shown and its maker has lost", async () => {
  const { ann } = await annAfter(stack, "Misère", "1,1 2,1 1,2 2,2");
  await ann.play(1, 3);
  await ann.seesCell("Row 1, column 3: X, last move, in the line");
  await ann.sees("status", "Somebody won");
  await ann.looksAt("misere");
  await ann.press("Replay");
  await ann.sees("paragraph", "Ann made a line with move 5, and so lost.");
  await ann.sees("paragraph", "Move 5 lost the game: Ann played row 1, column 3.");
});

test("a replay names the losing move, and shows what the referee can prove or only estimate", async () => {
  const { ann } = await annAfter(stack, "Tic-tac-toe", "1,1 2,1 1,2 2,2");
  await ann.play(1, 3);
  await ann.press("Replay");
  await ann.sees("paragraph", "With best play, it is a draw.");
  await ann.sees("paragraph", "Ann made a line with move 5.");
  await ann.sees("paragraph", "Move 2 lost the game: Somebody played row 2, column 1.");
  await ann.page.getByTitle("Move 2 lost the game").waitFor();
  await ann.press("Show that move");
  await ann.seesCell("Row 2, column 1: O, last move");
  await ann.page.getByText("Ann’s chances").waitFor();
  await ann.looksAt("losing-move");
  // The guest is to move, and has lost already.
  await ann.page.getByRole("slider").fill("3");
  await ann.sees("paragraph", "With best play, Ann wins at move 7.");
  await ann.page.getByRole("meter").and(ann.page.locator('[value="1"]')).waitFor();
  await ann.press("Next move");
  await ann.sees("paragraph", "With best play, Ann wins at move 5.");
  await ann.seesCell("Row 1, column 3: empty, the referee’s move");
  await ann.press("Close the replay");
  await ann.seesCell("Row 1, column 3: X, last move, in the line");

  const { ann: later } = await annAfter(stack, "Ultimate", "5,5 4,4");
  await later.press("Resign");
  await later.press("Replay");
  await later.sees("paragraph", /Not proven. The estimate is \d+% for Ann./);
  await later.sees("paragraph", "Ann resigned after move 2.");
  await later.sees("paragraph", "No move is proven to have lost the game.");
  await later.looksAt("estimate");
});

test("in renju, a forbidden move is marked and explained, and all fits a small, dark phone", async () => {
  const small = { ...PHONE, viewport: { width: 320, height: 568 }, colorScheme: "dark" } as const;
  const { ann } = await annAfter(stack, "Renju", "8,6 6,6 8,7 10,10 6,8 5,10 7,8 10,5", small);
  await ann.page.evaluate(() => scrollTo(0, 0));
  await ann.hasInSight(ann.page.getByRole("grid"));
  // The black stone beside her name lies on a piece of the board.
  const behind = (selector: string) =>
    ann.page.locator(selector).evaluate((each) => getComputedStyle(each).backgroundColor);
  assert.equal(await behind(".players .piece.X"), await behind(".board"));
  await ann.seesCell("Row 8, column 8: empty, not playable");
  await ann.click(8, 8);
  await ann.sees("alert", "Black may not make two open threes with one move.");
  await ann.looksAt("renju");
  await ann.play(9, 9, { aimFirst: true });
});

test("in ultimate, the board to play in and the won boards are shown", async () => {
  const { ann } = await annAfter(stack, "Ultimate", "4,4 2,2 4,5 2,5 4,6 2,8 1,1 3,3", PHONE);
  await ann.seesCell("Row 6, column 6: empty, not playable, small board won by X");
  await ann.seesCell("Row 1, column 4: empty, not playable");
  await ann.seesCell("Row 9, column 9: empty");
  await ann.click(1, 4);
  await ann.sees("alert", "You must play in the bottom right small board.");
  const frame = ann.page.locator(".small-boards > :nth-child(9)");
  assert.equal(await frame.evaluate((board) => getComputedStyle(board).outlineWidth), "4px");
  assert.equal(await ann.page.locator(".allowed").count(), 1);
  await ann.looksAt("ultimate-phone");
  await ann.play(9, 9);
});

test("on a phone held sideways, all of gomoku shows, a first tap aims and a second plays", async () => {
  const sideways = { ...PHONE, viewport: { width: 740, height: 360 } };
  const { ann } = await annAfter(stack, "Gomoku", "8,8 7,9", sideways);
  await ann.hasInSight(ann.page.getByRole("grid"));
  await ann.hasInSight(ann.page.getByRole("status"));
  await ann.click(9, 9);
  await ann.seesCell("Row 9, column 9: empty, aimed at");
  await ann.click(3, 4);
  await ann.sees("status", "Tap again to play there");
  await ann.seesCell("Row 9, column 9: empty");
  await ann.looksAt("gomoku-sideways");
  await ann.click(3, 4);
  await ann.seesCell("Row 3, column 4: X, last move");

  // With forced colours, the two sides differ in shape.
  await ann.page.emulateMedia({ forcedColors: "active", colorScheme: "dark" });
  const ink = await ann.page.evaluate(() => getComputedStyle(document.body).color);
  for (const shape of [".cell .X path", ".cell .O circle"]) {
    const drawn = ann.page.locator(shape).first();
    assert.ok(await drawn.isVisible());
    assert.equal(await drawn.evaluate((mark) => getComputedStyle(mark).stroke), ink);
  }
  await ann.looksAt("forced-colours");
});
