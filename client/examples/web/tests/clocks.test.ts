// What the clocks in Chromium say is true, whichever side a fault is on.

import assert from "node:assert/strict";
import { test } from "node:test";
import { durationMs } from "@bufbuild/protobuf/wkt";
import { BotLevel, UndoPolicy } from "@tictactoe/client";
import { LABEL } from "../shared/policy.ts";
import { startStack } from "./stack.ts";
import { annAfter, annAndGuest, Visitor } from "./visitor.ts";

const stack = await startStack();
const { siteUrl, referee, server, line } = stack;

test("before a game starts, both clocks show the whole time", async () => {
  const ann = await Visitor.at(siteUrl);
  await ann.start("Ann", "Tic-tac-toe", "Invite a friend");
  assert.deepEqual(await ann.page.getByRole("timer").allInnerTexts(), ["5:00", "5:00"]);
  await referee.joinGame({ gameId: ann.gameId, playerId: "guest" });
  await ann.sees("timer", /to start [12]:/);
});

test("only the mover's clock runs, by the server's time and not the device's", async () => {
  const { ann } = await annAfter(stack, "Tic-tac-toe", "2,2 1,1");
  await ann.page.clock.install({ time: "2001-01-01" });
  await ann.page.reload();
  await ann.sees("status", "Your turn");
  const [running = 0, stopped] = await ann.clocks();
  assert.ok(running > 100 && running <= 303, `Ann has ${running} s`);
  await ann.page.clock.setSystemTime("2001-01-01T00:04:00");
  await ann.sees("timer", /^[01]:/);
  assert.equal((await ann.clocks())[1], stopped);
});

for (const fault of ["cut", "stall"] as const) {
  test(`in a ${fault} on the player's side, the clock counts on and the page promises nothing`, async (t) => {
    const { ann, guest, hers } = await annAfter(stack, "Tic-tac-toe", "2,2 1,1");
    await ann.page.clock.install();
    await ann.page.reload();
    await ann.sees("status", "Your turn");
    t.after(line.mend);
    line[fault]();
    await ann.page.clock.fastForward("02:00");
    await ann.sees("alert", "Reconnecting…");
    assert.match(await ann.page.getByRole("alert").innerText(), /The clocks may be running\./);
    await ann.sees("timer", /^maybe [23]:/);
    await ann.looksAt(fault);

    await referee.move({ ...hers, row: 0, col: 1 });
    await referee.move({ ...guest, row: 2, col: 1 });
    line.mend();
    await ann.seesCell("Row 3, column 2: O, last move");
    assert.equal(await ann.page.getByText(/Reconnecting…|maybe/).count(), 0);
  });
}

test("after a restart, an open page and a reloaded one show what was left of the turn", async () => {
  const { ann } = await annAfter(stack, "Tic-tac-toe", "2,2 1,1");
  await ann.sees("timer", /^(5:0[01]|4:)/);
  await server.stop("SIGTERM");
  await ann.sees("alert", "Reconnecting…");
  // The grace is over in a few seconds, so the page's time is held before its end.
  const stopped = Date.now();
  await ann.page.clock.setFixedTime(stopped);
  await server.start();
  await ann.sees("timer", /^stopped/);
  const { turnLeft } = (await referee.getState({ gameId: ann.gameId })).game;
  const left = Math.round((turnLeft ? durationMs(turnLeft) : 0) / 1000);
  assert.ok(left < 303, `she has used none of her ${left} s`);
  assert.equal((await ann.clocks())[0], left);

  await ann.page.reload();
  await ann.sees("status", "Your turn");
  await ann.page.clock.setFixedTime(stopped - 600_000);
  await ann.sees("timer", /^stopped/);
  assert.equal((await ann.clocks())[0], left);
});

test("nobody loses on time on a board that an undo has emptied", async () => {
  const { ann, hers } = await annAndGuest(stack, "Tic-tac-toe");
  const players = [
    { playerId: hers.playerId },
    { playerId: "bot-easy", bot: { level: BotLevel.EASY } },
  ];
  const clock = { total: { nanos: 1_000_000 }, firstMove: { seconds: 120n } };
  const { gameId } = (
    await referee.createGame({ label: LABEL, players, clock, undoPolicy: UndoPolicy.CONSENT })
  ).game;
  await referee.adjustClock({ gameId, adjustment: { case: "pause", value: true } });
  await referee.move({ ...hers, gameId, row: 1, col: 1, waitForBots: true });
  await referee.undo({ ...hers, gameId });
  await referee.adjustClock({ gameId, adjustment: { case: "resume", value: true } });

  await ann.page.goto(`${siteUrl}/play/${gameId}`);
  await ann.sees("status", /Called off|won/);
  const status = await ann.page.getByRole("status").innerText();
  assert.equal(status, "Called off: Ann made no first move in time");
  await ann.page.goto(siteUrl);
  await ann.page.getByText("No game has been finished yet.").waitFor();
});
