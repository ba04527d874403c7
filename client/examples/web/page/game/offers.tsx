// What one player has proposed to the other, and what came of it.

import { type Offer, OfferKind } from "@tictactoe/client";
import { canCallOff, canRematch, seriesOf } from "../../shared/policy.ts";
import { site } from "../backend.ts";
import { followOpenGames } from "../open-games.ts";
import type { Act } from "../use-action.ts";
import { useLive } from "../use-live.ts";
import { nameOf } from "../words.ts";
import { seat, type Table } from "./table.ts";

interface News {
  text: string;
  /** What the player can do about it, by the button's caption. */
  answers?: Record<string, () => Promise<unknown>>;
}

export async function goToRematch({ game: { gameId } }: Table): Promise<void> {
  location.assign(`/play/${(await site.rematch({ gameId })).gameId}`);
}

export function useOffer(table: Table | undefined): News | undefined {
  // A finished game's stream has ended, so its rematch is found among the player's games.
  const over = !!table?.playerId && canRematch(table.game);
  const mine = useLive(over ? (link) => followOpenGames(table, link) : undefined, [over]).value;
  if (!table?.playerId) return undefined;

  const series = seriesOf(table.game);
  const rematch = mine?.games.find((game) => seriesOf(game) === series && canCallOff(game));
  if (rematch) {
    const answers = {
      "Join the rematch": () => goToRematch(table),
      Decline: () => site.cancelGame({ gameId: rematch.gameId }),
    };
    return { text: "A rematch is waiting for you.", answers };
  }
  return table.game.offer ? describe(table, table.game.offer) : declined(table);
}

function describe(table: Table, offer: Offer): News {
  const draw = offer.kind === OfferKind.DRAW;
  // An undo goes back to before the asker's last move, so it takes any reply to that move with it.
  const withReply = table.game.moveCount - (offer.toMoveCount ?? 0) > 1;
  if (offer.playerId === table.playerId) {
    const undo = `asked to take back your last move${withReply ? " and the reply to it" : ""}`;
    return { text: `You ${draw ? "offered a draw" : undo}.` };
  }
  const undo = `asks to take back their last move${withReply ? " and your reply to it" : ""}`;
  const answer = (accept: boolean) => () =>
    table.referee.answerOffer({ ...seat(table), offerVersion: offer.version, accept });
  return {
    text: `${nameOf(table, offer.playerId)} ${draw ? "offers a draw" : undo}.`,
    answers: { Accept: answer(true), Decline: answer(false) },
  };
}

/** The opponent can say no to an offer, or pass it over by making a move. */
function declined(table: Table): News | undefined {
  const offer = table.history.at(-2)?.game.offer;
  const { playerId = "", kind } = table.history.at(-1)?.event ?? {};
  if (offer?.playerId !== table.playerId || playerId === table.playerId) return undefined;
  if (kind?.case !== "moved" && (kind?.case !== "answered" || kind.value.accept)) return undefined;
  const what = offer.kind === OfferKind.DRAW ? "the draw" : "the undo";
  return { text: `${nameOf(table, playerId)} declined ${what}.` };
}

export function OfferNotice({ news, act }: { news: News; act: Act }) {
  return (
    <div class="offer row">
      <p>{news.text}</p>
      {Object.entries(news.answers ?? {}).map(([caption, send], index) => (
        <button
          key={caption}
          type="button"
          class={index ? "" : "primary"}
          onClick={() => act(send)}
        >
          {caption}
        </button>
      ))}
    </div>
  );
}
