// tools/demo, as a newcomer runs it.

import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:net";
import { type TestContext, test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { connect } from "@tictactoe/client/node";
import { LABEL } from "../shared/policy.ts";
import { freePorts, isFree, REPO, scratch } from "./stack.ts";
import { Visitor } from "./visitor.ts";

const DEMO = `${REPO}/tools/demo`;
const settings = (port: unknown) => ({ ...process.env, PORT: String(port), DEMO_DIR: scratch() });

/** Returns when the demo has printed its address. The result stops it as Ctrl-C does. */
async function startDemo(t: TestContext, env: ReturnType<typeof settings>) {
  const demo = spawn(DEMO, { env, stdio: ["ignore", "pipe", "inherit"] });
  t.after(() => demo.kill());
  const exit = once(demo, "exit");
  const [line] = await Promise.race([once(demo.stdout, "data"), exit]);
  assert.equal(String(line), `Play at http://127.0.0.1:${env.PORT} (Ctrl-C stops it)\n`);
  return async () => {
    demo.kill("SIGINT");
    assert.deepEqual(await exit, [0, null]);
  };
}

test("the demo can be played, Ctrl-C stops all of it, and clocks wait for its restart", async (t) => {
  const port = await freePorts();
  const env = settings(port);
  let stop = await startDemo(t, env);

  // People also type the other name of that address.
  const ann = await Visitor.at(`http://localhost:${port}`);
  await ann.start("Ann", "Tic-tac-toe", "Play a bot");
  await ann.play(2, 2);
  await ann.sees("status", /Easy bot played .* Your turn/);

  // She gets a game with only 8 s, which is paused until her page shows it.
  const token = readFileSync(`${env.DEMO_DIR}/keys`, "utf8").trim().split(" ")[1];
  const referee = connect(`http://127.0.0.1:${port + 2}`, { token });
  t.after(() => referee.close());
  const { players } = (await referee.getState({ gameId: ann.gameId })).game;
  const gameId = "short";
  await referee.createGame({
    gameId,
    label: LABEL,
    players: players.map(({ playerId, bot }) => ({ playerId, bot })),
    clock: { total: { seconds: 8n } },
  });
  await referee.adjustClock({ gameId, adjustment: { case: "pause", value: true } });
  await ann.page.goto(`http://localhost:${port}/play/${gameId}`);
  await ann.sees("timer", "stopped");
  await referee.adjustClock({ gameId, adjustment: { case: "resume", value: true } });
  const timeIsUp = setTimeout(8000);
  await ann.sees("timer", /^0:0/);

  await stop();
  assert.deepEqual(await Promise.all([port, port + 1, port + 2].map(isFree)), [true, true, true]);
  await ann.sees("alert", "Reconnecting…");
  await timeIsUp;
  stop = await startDemo(t, env);
  await ann.page.getByText("Reconnecting…").waitFor({ state: "detached" });
  await ann.sees("timer", /^stopped 0:0[1-8]$/);
  const before = await ann.page.getByRole("timer").innerText();
  await ann.page.reload();
  await ann.sees("timer", before);
  await ann.play(2, 2);
  await ann.sees("status", /Easy bot played .* Your turn/);
  await stop();
});

test("the demo explains a port that it cannot use", async (t) => {
  const complaint = (port: unknown) => {
    const { status, stderr } = spawnSync(DEMO, { env: settings(port), timeout: 60_000 });
    assert.equal(status, 1);
    return String(stderr);
  };
  assert.match(complaint("http"), /PORT must be a number/);

  const port = await freePorts();
  const other = createServer((socket) => socket.destroy()).listen(port + 1, "127.0.0.1");
  t.after(() => other.close());
  await once(other, "listening");
  assert.match(complaint(port), new RegExp(`port ${port + 1} is in use`));
});
