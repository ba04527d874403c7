// A refusal's message is for programmers. Its reason and facts pick the words for a person.

import { Code, type Reason, Refusal } from "@tictactoe/client";

type SiteReason = "BAD_INVITATION" | "BAD_NAME" | "NO_NAME" | "NO_RESULT" | "RESERVED_NAME";

const NO_SUCH_GAME = "There is no such game. The link may be incomplete, or the game was deleted.";

const SENTENCES: Record<string, string> = {
  ALREADY_SEATED: "You have a seat in this game already. Reload the page.",
  BAD_CREDENTIALS: "You no longer have access to this game. Reload the page.",
  BAD_INVITATION: "This invitation is not valid. Ask for the link again.",
  BAD_NAME: "A name needs 1 to 24 characters, with at least one letter, digit or symbol.",
  CELL_OCCUPIED: "That cell is taken.",
  COLUMN_FULL: "That column is full.",
  GAME_FULL: "Somebody else took the seat first.",
  GAME_NOT_FOUND: NO_SUCH_GAME,
  GAME_NOT_STARTED: "The game starts when your opponent arrives.",
  GAME_OVER: "The game is over.",
  GAME_STARTED: "Both of you have moved, so the game can no longer be called off.",
  LIMIT_REACHED: "The server is too busy. Try again in a moment.",
  NO_NAME: "Pick a name first.",
  NO_RESULT: "The game must be over first.",
  NO_SUCH_OFFER: "That offer is no longer open.",
  NOT_A_PLAYER: "You are not playing in this game.",
  NOT_YOUR_TURN: "It is not your turn.",
  NOTHING_TO_UNDO: "You have no move to take back.",
  OFFER_NOT_ALLOWED: "You have already asked for an undo or a draw. Ask again after the next move.",
  RESERVED_NAME: "The site uses that name itself. Pick another.",
  UNDO_NOT_ALLOWED: "That can no longer be taken back.",
  VERSION_MISMATCH: "The game changed just then. Have a look, and try again.",
  // A token is not told whether a game that it may not read exists.
  WRONG_SEAT: NO_SUCH_GAME,
} satisfies Partial<Record<keyof typeof Reason | SiteReason, string>>;

const FOULS: Record<string, string> = {
  DOUBLE_THREE: "Black may not make two open threes with one move.",
  DOUBLE_FOUR: "Black may not make two fours with one move.",
  OVERLINE: "Black may not make a line of more than five.",
};

const SMALL_BOARDS = [
  ["top left", "top", "top right"],
  ["left", "middle", "right"],
  ["bottom left", "bottom", "bottom right"],
];

/** Whether the same call may succeed later: nobody answered it, or the server was busy. */
export function isTemporary(error: unknown): boolean {
  const { code, facts } = Refusal.from(error);
  const codes = [Code.Unavailable, Code.DeadlineExceeded, Code.ResourceExhausted];
  return codes.includes(code) && !("damaged" in facts);
}

export function sentenceFor(error: unknown): string {
  const { reason, facts } = Refusal.from(error);
  if (reason === "WRONG_BOARD") {
    const [row = -1, col = -1] = facts.small_board?.split(",").map(Number) ?? [];
    const place = SMALL_BOARDS[row]?.[col];
    return place ? `You must play in the ${place} small board.` : "That small board is closed.";
  }
  const sentence = reason === "FORBIDDEN_MOVE" ? FOULS[facts.foul ?? ""] : SENTENCES[reason];
  if (sentence) return sentence;
  console.error(error);
  return isTemporary(error)
    ? "That did not get through to the server. Try again."
    : "That did not work. Reload the page, and try again.";
}
