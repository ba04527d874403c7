import { type Game, GameStatus } from "@tictactoe/client";
import { useEffect, useState } from "preact/hooks";
import { kindOf } from "../../shared/catalog.ts";
import { wasCalledOff } from "../../shared/policy.ts";
import { Notices } from "../notices.tsx";
import { type Act, useAction } from "../use-action.ts";
import { useLive } from "../use-live.ts";
import { moveOf, statusOf, titleOf } from "../words.ts";
import { Actions } from "./actions.tsx";
import { Analysis, useEvaluation } from "./analysis.tsx";
import { Board } from "./board.tsx";
import { OfferNotice, offerNews } from "./offers.tsx";
import { Players } from "./players.tsx";
import { useRematch } from "./rematch.ts";
import { Replay } from "./replay.tsx";
import { ShareLink } from "./share-link.tsx";
import { followGame, positionOf, type Table } from "./table.ts";
import { useMove } from "./use-move.ts";
import { Waiting } from "./waiting.tsx";

const MOVE_STATUS = { "aimed at": "Tap again to play there", "being sent": "Sending your move…" };

interface Address {
  gameId: string;
  spectate: boolean;
  invitation: string;
}

export function GamePage({ gameId, spectate, invitation }: Address) {
  const live = useLive((link) => followGame(gameId, spectate, link), []);
  const { act, busy, problem } = useAction(live.value && positionOf(live.value.game));
  const offer = useRematch(live.value) ?? (live.value && offerNews(live.value));
  // The title is all that shows of a tab in the background.
  useEffect(() => {
    if (!live.value) return;
    const news = offer?.answers ? offer.text : statusOf(live.value.game, live.value);
    document.title = `${news} · ${titleOf(live.value.game)}`;
  });
  return (
    <div data-busy={busy}>
      {live.value && (
        <GameView
          table={live.value}
          invitation={invitation}
          reconnecting={!!live.reconnecting}
          act={act}
        />
      )}
      <Notices live={live} problem={problem} timed={!!live.value?.game.turnLeft}>
        {offer && <OfferNotice news={offer} act={act} />}
      </Notices>
    </div>
  );
}

interface Props {
  table: Table;
  invitation: string;
  reconnecting: boolean;
  act: Act;
}

function GameView({ table, invitation, reconnecting, act }: Props) {
  const { game } = table;
  const { tap, move } = useMove(table, act);
  const kind = kindOf(game.rules);
  const status = statusOf(game, table, table.history.at(-1)?.event);
  const waiting = game.status === GameStatus.WAITING;
  const decided = game.resultIsFinal && !wasCalledOff(game);
  const [replayed, setReplayed] = useState<Game>();
  const evaluation = useEvaluation(replayed);
  const hint = evaluation?.cell && { cell: evaluation.cell, meaning: "the referee’s move" };

  return (
    <div class={`game ${kind?.id}`}>
      <section class="card stack">
        <div>
          <h1>{titleOf(game)}</h1>
          <small class="goal">
            {kind?.goal} {!table.playerId && !(waiting && invitation) && "You are watching."}
          </small>
        </div>
        <Players table={table} reconnecting={reconnecting} />
        <p class="status" role="status">
          <span class="unseen">{moveOf(table, game)}</span>
          {move ? MOVE_STATUS[move.meaning] : status}
        </p>
        {invitation && !table.playerId && !waiting && (
          <p>
            This invitation no longer works, because{" "}
            {game.players.some((seat) => seat.open) ? "the game is off" : "the seat has been taken"}
            .
          </p>
        )}
        {waiting && <Waiting table={table} invitation={invitation} act={act} />}
      </section>
      <Board
        game={replayed ?? game}
        legalMoves={table.legalMoves}
        ghost={move ?? hint}
        onTap={table.playerId && !game.resultIsFinal ? tap : undefined}
      />
      <section class="card stack">
        {table.playerId && !waiting && <Actions table={table} act={act} />}
        {decided && (
          <Replay table={table} onShow={setReplayed}>
            {replayed && <Analysis reader={table} position={replayed} evaluation={evaluation} />}
          </Replay>
        )}
        <ShareLink
          label="Link for spectators"
          purpose="Anyone can watch, with this link or from the list of live games."
          path={`/watch/${game.gameId}`}
        />
      </section>
    </div>
  );
}
