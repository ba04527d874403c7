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

test("the second half of a double tap does nothing on the page that the first half opened", async () => {
  const ann = await Visitor.at(siteUrl, PHONE);
  const calls = ann.recordCalls();
  await ann.page.getByLabel("Your name").fill("Ann");
  let now = Date.now();
  // Time stands still between the taps, however long the next page takes to load.
  async function doubleTap(name: string, then: RegExp) {
    now += 1000;
    await ann.page.clock.setFixedTime(now);
    const button = ann.page.getByRole("button", { name });
    await button.evaluate((each) => each.scrollIntoView({ block: "center" }));
    const { x = 0, y = 0, width = 0 } = (await button.boundingBox()) ?? {};
    const tap = () => ann.page.touchscreen.tap(x + 0.8 * width, y + 20);
    await Promise.all([ann.page.waitForEvent("load"), tap()]);
    await ann.sees("status", /Your turn/);
    const hit = await ann.page.evaluate(
      ([x = 0, y = 0]) => document.elementFromPoint(x, y)?.closest("button")?.outerHTML,
      [x + 0.8 * width, y + 20],
    );
    assert.match(hit ?? "", then);
    await tap();
    await ann.idle();
  }
  await doubleTap("Play a bot", /Row \d/);
  await referee.endGame({ gameId: ann.gameId, result: { case: "abort", value: true } });
  await ann.page.setViewportSize({ width: 1100, height: 720 });
  await doubleTap("Rematch", /Call off/);

  await ann.page.clock.setFixedTime(now + 1000);
  await ann.play(2, 2);
  assert.deepEqual(
    calls.filter((call) => /Move|CancelGame/.test(call)),
    ["Move"],
  );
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
