// A refusal's message is for programmers. Its reason is stable, and picks the words for a person.

import { ConnectError } from "@connectrpc/connect";
import type { Reason } from "../gen/tictactoe/v1/refusal_pb.js";
import { infoOf } from "../shared/calls.ts";
import { isPassing } from "./clients.ts";

type SiteReason = "BAD_INVITATION" | "BAD_NAME" | "NO_NAME" | "NO_RESULT";

const SENTENCES: Record<string, string> = {
  ALREADY_SEATED: "You are waiting in such a game already. It is under “My games”.",
  BAD_CREDENTIALS: "You no longer have access to this game. Reload the page.",
  BAD_INVITATION: "This invitation is not valid. Ask for the link again.",
  BAD_NAME: "A name needs 1 to 24 ordinary characters.",
  CELL_OCCUPIED: "That cell is taken.",
  COLUMN_FULL: "That column is full.",
  GAME_FULL: "Somebody else took the seat first.",
  GAME_NOT_FOUND: "There is no such game.",
  GAME_NOT_STARTED: "The game starts when your opponent arrives.",
  GAME_OVER: "The game is over.",
  GAME_STARTED: "The game has started already.",
  LIMIT_REACHED: "The server is too busy. Try again in a moment.",
  NO_NAME: "Pick a name first.",
  NO_RESULT: "A rematch needs a finished game.",
  NO_SUCH_OFFER: "That offer is no longer open.",
  NOT_A_PLAYER: "You are not playing in this game.",
  NOT_YOUR_TURN: "It is not your turn.",
  NOTHING_TO_UNDO: "You have no move to take back.",
  OFFER_NOT_ALLOWED: "You can make only one offer between two moves.",
  UNDO_NOT_ALLOWED: "That can no longer be taken back.",
  VERSION_MISMATCH: "The game changed just then. Have a look, and try again.",
} satisfies Partial<Record<keyof typeof Reason | SiteReason, string>>;

export function sentenceFor(error: unknown): string {
  const reason = infoOf(error)?.reason ?? "";
  if (reason === "FORBIDDEN_MOVE" || reason === "WRONG_BOARD") {
    // Only the referee knows which rule the move breaks, and its message says so plainly.
    const rule = ConnectError.from(error).rawMessage.replace(`${reason}: `, "");
    return `That is against the rules: ${rule}.`;
  }
  const sentence = SENTENCES[reason];
  if (sentence) return sentence;
  console.error(error);
  return isPassing(error)
    ? "The server cannot be reached. Try again in a moment."
    : "That did not work. Reload the page, and try again.";
}
