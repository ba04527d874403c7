// For the compiler, which fails unless each marked line is an error.
import type { Refusal } from "@tictactoe/client";

export function isTooEarly({ reason }: Refusal): boolean {
  // @ts-expect-error
  return reason === "NOT_YOUR_TRUN";
}

export function isUnanswered({ reason }: Refusal): boolean {
  return reason === "" || reason === "SHUTTING_DOWN";
}
