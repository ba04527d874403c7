// The nine-move draw on a peer, 64 games at once, checking every reply:
//   node load.js boardgame.io|colyseus HOST:PORT SERVER_PID GAMES
// Only the moves are measured: games are created and joined beforehand.
const assert = require("node:assert");
const { randomUUID } = require("node:crypto");
const fs = require("node:fs");

const [peer, address, pid, games] = process.argv.slice(2);
const DRAW = [0, 1, 2, 4, 3, 5, 7, 6, 8];
const LANES = 64;

function serverCpuSeconds() {
  const nanos = (thread) => Number(fs.readFileSync(`/proc/${pid}/task/${thread}/schedstat`, "utf8").split(" ")[0]);
  return fs.readdirSync(`/proc/${pid}/task`).reduce((sum, thread) => sum + nanos(thread), 0) / 1e9;
}

// Each of these opens a game, and returns a function that makes its nth move.
// One connection acts for both players, as a backend's would.
async function openBoardgameIo() {
  const socket = require("socket.io-client")(`http://${address}/ttt`, { transports: ["websocket"], forceNew: true });
  const next = (event) => new Promise((resolve) => socket.once(event, (_, state) => resolve(state)));
  const id = randomUUID();
  socket.emit("sync", id, "0", undefined, 2);
  await next("sync");
  return async (move) => {
    const playerID = String(move % 2);
    const action = { type: "MAKE_MOVE", payload: { type: "play", args: [DRAW[move], randomUUID()], playerID } };
    socket.emit("update", action, move, id, playerID);
    const state = await next("update");
    assert.equal(state._stateID, move + 1);
    assert.equal(state.ctx.gameover, move === 8 ? "draw" : undefined);
  };
}

async function openColyseus() {
  const room = await new (require("colyseus.js").Client)(`ws://${address}`).create("ttt");
  let answer;
  room.onMessage("played", (reply) => answer(reply));
  return async (move) => {
    room.send("play", { player: move % 2, cell: DRAW[move], requestId: randomUUID() });
    const reply = await new Promise((resolve) => (answer = resolve));
    assert.equal(reply.moves, move + 1);
    assert.equal(reply.result ?? undefined, move === 8 ? "draw" : undefined);
  };
}

const inLanes = (work) => Promise.all(Array.from({ length: LANES }, work));

async function main() {
  const lanes = await inLanes(async () => {
    const opened = [];
    while (opened.length < games / LANES) opened.push(await (peer === "colyseus" ? openColyseus() : openBoardgameIo()));
    return opened;
  });
  const [start, cpu] = [performance.now(), serverCpuSeconds()];
  await inLanes(async (_, lane) => {
    for (const play of lanes[lane]) for (const move of DRAW.keys()) await play(move);
  });
  const seconds = (performance.now() - start) / 1000;
  console.log(JSON.stringify({ accepted: games * DRAW.length, seconds, cpu: serverCpuSeconds() - cpu }));
  process.exit(0);
}

setTimeout(() => assert.fail("the load took too long"), 120_000);
main();
