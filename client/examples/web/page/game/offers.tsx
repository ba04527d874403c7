// What one player has proposed to the other, and what came of it.

import { type Game, type Offer, OfferKind, Refusal } from "@tictactoe/client";
import type { Act } from "../use-action.ts";
import { nameOf } from "../words.ts";
import { positionOf, seat, type Table } from "./table.ts";

export interface News {
  text: string;
  /** What the player can do about it, by the button's caption. */
  answers?: Record<string, () => Promise<unknown>>;
}

const answer = (table: Table, offer: Offer, accept: boolean) =>
  table.referee.answerOffer({ ...seat(table), offerVersion: offer.version, accept });

/** To the referee a new offer only replaces the open one. But two who offer a draw have agreed. */
export async function offerDraw(table: Table): Promise<unknown> {
  const { game, referee, playerId } = table;
  const theirs = ({ offer }: Game) =>
    offer?.kind === OfferKind.DRAW && offer.playerId !== playerId ? offer : undefined;
  const open = theirs(game);
  if (open) return answer(table, open, true);
  try {
    return await referee.offerDraw({ ...seat(table), expectedVersion: game.version });
  } catch (error) {
    if (Refusal.from(error).reason !== "VERSION_MISMATCH") throw error;
    const now = (await referee.getState({ gameId: game.gameId })).game;
    const crossed = positionOf(now) === positionOf(game) && theirs(now);
    if (!crossed) throw error;
    return answer(table, crossed, true);
  }
}

export function offerNews(table: Table): News | undefined {
  if (!table.playerId || table.game.resultIsFinal) return undefined;
  const open = table.game.offer && describe(table, table.game.offer);
  const text = [fateOfLastOffer(table), open?.text].filter(Boolean).join(" ");
  return text ? { ...open, text } : undefined;
}

function describe(table: Table, offer: Offer): News {
  const draw = offer.kind === OfferKind.DRAW;
  // An undo goes back to before the asker's last move, so it takes any reply to that move with it.
  const withReply = table.game.moveCount - (offer.toMoveCount ?? 0) > 1;
  if (offer.playerId === table.playerId) {
    const undo = `asked to take back your last move${withReply ? " and the reply to it" : ""}`;
    return { text: `You ${draw ? "offered a draw" : undo}. That holds until either of you moves.` };
  }
  const undo = `asks to take back their last move${withReply ? " and your reply to it" : ""}`;
  return {
    text: `${nameOf(table, offer.playerId)} ${draw ? "offers a draw" : undo}.`,
    answers: {
      Accept: () => answer(table, offer, true),
      Decline: () => answer(table, offer, false),
    },
  };
}

/** How the latest event ended an offer, if it did and the player may not know. */
function fateOfLastOffer(table: Table): string | undefined {
  const offer = table.history.at(-2)?.game.offer;
  const event = table.history.at(-1)?.event;
  if (!offer || !event || offer.version === table.game.offer?.version) return undefined;
  const draw = offer.kind === OfferKind.DRAW;
  const what = draw ? "offer of a draw" : "request for an undo";
  const mine = offer.playerId === table.playerId;
  const who = nameOf(table, event.playerId);

  if (event.kind.case === "moved" && event.playerId === offer.playerId) {
    if (mine) return `You moved, which withdrew your ${what}.`;
    return `${who} moved, which withdrew their ${what}.`;
  }
  if (!mine) return undefined;
  if (event.kind.case === "undone") return "Your undo was accepted.";
  // The opponent can say no, or pass the offer over with a move or an offer of their own.
  return `${who} declined ${draw ? "the draw" : "the undo"}.`;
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
