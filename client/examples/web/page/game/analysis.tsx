// The referee's opinion of a position in a replay.

import { type Evaluation, type Game, Outcome } from "@tictactoe/client";
import { site } from "../backend.ts";
import { type Link, sleep, useLive } from "../use-live.ts";
import { nameOf, type Reader } from "../words.ts";

/** Undefined until the referee has answered, and for a position in which nobody is to move. */
export function useEvaluation(position: Game | undefined): Evaluation | undefined {
  async function* analyze({ signal }: Link) {
    if (!position?.nextPlayerId) return;
    // Positions that the slider only passes through are not worth a search.
    await sleep(150);
    const { gameId, moveCount } = position;
    yield { position, ...(await site.analyze({ gameId, moveCount }, { signal })) };
  }
  const { value } = useLive(analyze, [position]);
  return value?.position === position ? value?.evaluation : undefined;
}

interface Props {
  reader: Reader;
  position: Game;
  evaluation: Evaluation | undefined;
}

export function Analysis({ reader, position, evaluation }: Props) {
  const [first = "", second = ""] = position.players.map(({ playerId }) =>
    nameOf(reader, playerId),
  );
  // An evaluation is for the player to move. The bar and the words keep to one side instead.
  const firstMoves = position.nextPlayerId === position.players[0]?.playerId;
  const [mover, other] = firstMoves ? [first, second] : [second, first];
  const { estimate, outcome, plies } = evaluation ?? {};
  const result = position.winnerId
    ? Number(position.winnerId === position.players[0]?.playerId)
    : 0.5;
  const guess = estimate === undefined || firstMoves ? estimate : 1 - estimate;
  const share = position.nextPlayerId ? guess : result;

  function verdict(): string {
    if (!position.nextPlayerId) return "The game ended here.";
    if (!evaluation) return "Analyzing…";
    // The plies count both players' moves.
    const when = plies ? ` at move ${position.moveCount + plies}` : "";
    if (outcome === Outcome.WIN) return `With best play, ${mover} wins${when}.`;
    if (outcome === Outcome.LOSS) return `With best play, ${other} wins${when}.`;
    if (outcome === Outcome.DRAW) return "With best play, it is a draw.";
    if (share === undefined) return "Nothing is proven.";
    const percent = Math.min(Math.max(Math.round(100 * share), 1), 99);
    return `Not proven. The estimate is ${percent}% for ${first}.`;
  }

  return (
    <div class="analysis">
      <label class="field">
        {first}’s chances
        <meter value={share ?? 0.5} class={share === undefined ? "unknown" : ""} />
      </label>
      <p aria-live="polite">{verdict()}</p>
      <small>{evaluation && `The dashed ring shows the referee’s move for ${mover}.`}</small>
    </div>
  );
}
