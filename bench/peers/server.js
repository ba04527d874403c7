// Tic-tac-toe on a peer, in memory, on loopback:
//   node server.js boardgame.io|colyseus PORT
// Colyseus is stripped to the bone: no state sync and no timer, only a reply.
const http = require("node:http");

const [peer, port] = process.argv.slice(2);
const LINES = ["012", "345", "678", "036", "147", "258", "048", "246"];

function outcome(cells) {
  const won = LINES.some(([a, b, c]) => cells[a] !== null && cells[a] === cells[b] && cells[a] === cells[c]);
  if (won) return "win";
  return cells.includes(null) ? undefined : "draw";
}

async function serveBoardgameIo() {
  const { Server } = require("boardgame.io/server");
  const { INVALID_MOVE } = require("boardgame.io/core");
  const game = {
    name: "ttt",
    setup: () => ({ cells: Array(9).fill(null) }),
    turn: { minMoves: 1, maxMoves: 1 },
    moves: {
      play: ({ G, playerID }, cell) => {
        if (G.cells[cell] !== null) return INVALID_MOVE;
        G.cells[cell] = playerID;
      },
    },
    endIf: ({ G }) => outcome(G.cells),
  };
  // It has no setting for the host, and would listen on every interface.
  const listen = http.Server.prototype.listen;
  http.Server.prototype.listen = function (number, ready) {
    return listen.call(this, number, "127.0.0.1", ready);
  };
  await Server({ games: [game], origins: false }).run(Number(port));
}

async function serveColyseus() {
  const { Room, Server } = require("@colyseus/core");
  const { WebSocketTransport } = require("@colyseus/ws-transport");
  class Table extends Room {
    onCreate() {
      this.setPatchRate(null);
      const cells = Array(9).fill(null);
      let moves = 0;
      let result;
      this.onMessage("play", (client, { player, cell, requestId }) => {
        if (!result && player === moves % 2 && cells[cell] === null) {
          cells[cell] = player;
          moves += 1;
          result = outcome(cells);
        }
        client.send("played", { requestId, moves, result, cells });
      });
    }
  }
  const server = new Server({ transport: new WebSocketTransport({ pingInterval: 0 }), greet: false });
  server.define("ttt", Table);
  await server.listen(Number(port), "127.0.0.1");
}

(peer === "colyseus" ? serveColyseus() : serveBoardgameIo()).then(() => {
  console.log(`listening on 127.0.0.1:${port}`);
});
