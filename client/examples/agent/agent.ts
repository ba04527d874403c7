// An agent that plays all its games from one stream, with one token. It goes on by itself after a
// restart of the server. To give it something to do, this file also plays the league's organiser.
import { BotLevel, type Cell, connect, type Game, Refusal } from "@tictactoe/client/node";

const address = `http://${process.argv[2]}`;
const playerId = `agent-${crypto.randomUUID()}`;
const label = "league";

// The organiser has the API key. It pairs the agent with two bots, and hands out a token.
const organiser = connect(address, { token: process.env.REFEREE_KEY });
const unfinished = new Set<string>();
for (const level of [BotLevel.RANDOM, BotLevel.EASY]) {
  const players = [{ playerId }, { playerId: BotLevel[level] ?? "bot", bot: { level } }];
  const settings = { label, clock: { perMove: { seconds: 30n } }, rounds: 4, playAllRounds: true };
  const { match } = await organiser.createMatch({ players, ...settings });
  unfinished.add(match.matchId);
}
const { seatToken } = await organiser.getSeatToken({ playerId, label, ttl: { seconds: 3600n } });
organiser.close();

// The agent needs only the token, which works in each of its games with that label.
const referee = connect(address, { token: seatToken });

/** Put your own strategy here. */
function choose(_game: Game, legalMoves: Cell[]): Cell | undefined {
  return legalMoves[Math.floor(Math.random() * legalMoves.length)];
}

async function takeTurn({ gameId, version }: Game): Promise<void> {
  const { game, legalMoves } = await referee.getState({ gameId, includeLegalMoves: true });
  const cell = choose(game, legalMoves);
  if (!cell) return;
  try {
    // With the version, a move that was chosen for an older position is refused.
    const { row, col } = cell;
    await referee.move({ gameId, playerId, row, col, expectedVersion: version });
  } catch (error) {
    // The game has gone on, perhaps by a timeout. The stream brings its new state.
    if (!(error instanceof Refusal && error.reason === "VERSION_MISMATCH")) throw error;
  }
}

async function report(matchId: string): Promise<void> {
  const { match } = await referee.getMatch({ matchId });
  console.log(match.scores.map((score) => `${score.playerId} ${score.points}`).join(" : "));
  unfinished.delete(matchId);
}

// The stream opens with the rounds in progress, and then brings each change and each new round.
for await (const { game } of referee.watchGames({ playerId, label })) {
  // The loop does not wait for a turn, so that thinking in one game costs no time in another.
  if (game?.nextPlayerId === playerId) void takeTurn(game);
  if (game?.resultIsFinal && !game.nextGameId) await report(game.matchId);
  if (unfinished.size === 0) break;
}
referee.close();
