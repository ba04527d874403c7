// What a player did and what happened agree, in Chromium.

import assert from "node:assert/strict";
import { test } from "node:test";
import type { Route } from "playwright-core";
import { startStack } from "./stack.ts";
import { annAndGuest, PHONE, Visitor } from "./visitor.ts";

const stack = await startStack();
const { siteUrl, referee } = stack;

/** Keeps the page's next move from leaving, and gives it to the test. */
async function holdMove(ann: Visitor, row: number, col: number) {
  const held = Promise.withResolvers<Route>();
  await ann.page.route("**/Move", held.resolve, { times: 1 });
  await ann.click(row, col);
  return held.promise;
}

test("a double tap is one move or one undo, however fast the bot is", async () => {
  const ann = await Visitor.at(siteUrl);
  await ann.start("Ann", "Connect Four", "Play a bot");
  const input = await ann.page.context().newCDPSession(ann.page);
  const pieces = (count: number) =>
    ann.page.waitForFunction(
      (count) => document.querySelectorAll(".cell:not(.ghost) .piece").length === count,
      count,
    );
  // The taps carry their own times, 0.2 s apart, so the first has all the time that it needs.
  async function doubleTap(name: RegExp, piecesAfter: number) {
    const { x = 0, y = 0 } = (await ann.page.getByRole("button", { name }).boundingBox()) ?? {};
    const start = Date.now() / 1000 - 0.2;
    for (const timestamp of [start, start + 0.2]) {
      const tap = { x: x + 9, y: y + 9, button: "left", clickCount: 1, timestamp } as const;
      await input.send("Input.dispatchMouseEvent", { ...tap, type: "mousePressed" });
      await input.send("Input.dispatchMouseEvent", { ...tap, type: "mouseReleased" });
      await ann.idle();
      await pieces(piecesAfter);
    }
  }
  const writes: string[] = [];
  ann.page.on("request", (request) => writes.push(...(request.url().match(/(Move|Undo)$/g) ?? [])));

  await ann.play(1, 1);
  await pieces(2);
  await doubleTap(/^Row 1, column 7/, 4);
  await doubleTap(/^Undo/, 2);
  assert.deepEqual(writes, ["Move", "Move", "Undo"]);
});

test("a move shows at once, outlasts an offer, and clears the messages before it", async () => {
  const { ann, guest } = await annAndGuest(stack, "Connect Four");
  const move = await holdMove(ann, 1, 4);
  await ann.sees("status", "Sending your move…");
  await ann.seesCell("Row 6, column 4: empty, being sent");
  await ann.looksAt("pending");
  await referee.offerDraw(guest);
  await move.continue();
  await ann.seesCell("Row 6, column 4: X, last move");

  await ann.click(1, 1);
  await ann.sees("alert", "It is not your turn.");
  await referee.move({ ...guest, col: 0 });
  await ann.sees("status", "Your turn");
  assert.equal(await ann.page.getByText("It is not your turn.").count(), 0);
});

test("a move that hangs is said to have failed, and one whose reply is lost is made once", async () => {
  const { ann, guest } = await annAndGuest(stack, "Tic-tac-toe");
  await ann.page.clock.install();
  await holdMove(ann, 2, 2);
  await ann.page.clock.fastForward(10_000);
  await ann.sees("alert", "That did not get through to the server.");
  await ann.seesCell("Row 2, column 2: empty");

  const move = await holdMove(ann, 1, 1);
  await move.fetch();
  await Promise.all([ann.page.waitForResponse("**/Move"), move.abort()]);
  await ann.seesCell("Row 1, column 1: X, last move");
  await ann.page.getByRole("alert").getByRole("paragraph").first().waitFor({ state: "detached" });

  // This reply never comes, which must not hold up her next move.
  await referee.move({ ...guest, row: 2, col: 2 });
  await ann.sees("status", "Your turn");
  await (await holdMove(ann, 1, 2)).fetch();
  await referee.move({ ...guest, row: 2, col: 1 });
  await ann.seesCell("Row 3, column 2: O, last move");
  assert.equal(await ann.page.locator("[data-busy=false]").count(), 1);
  await ann.play(1, 3);
  await ann.sees("status", "You won");
});
