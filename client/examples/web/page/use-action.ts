import { Refusal } from "@tictactoe/client";
import { useEffect, useState } from "preact/hooks";
import { isTemporary, sentenceFor } from "./refusals.ts";

const PROBLEM_MS = 8000;

/** Does what a person asked for. It never throws. */
export type Act = (action: () => Promise<unknown>) => Promise<void>;

interface Attempt {
  /** Where it was made. Undefined if its problem is worth showing in any position. */
  position?: string;
  busy?: boolean;
  problem?: string;
  /** The problem stays until the person tries again. */
  lasting?: boolean;
}

/**
 * Runs one action at a time, and words its failure. An action belongs to the `position` in which
 * it was taken. Once the game has moved on, it holds up no other, and its problem is not shown.
 */
export function useAction(position?: string): { act: Act; busy: boolean; problem: string } {
  const [attempt, setAttempt] = useState<Attempt>({});
  const { busy = false, problem = "" } = (attempt.position ?? position) === position ? attempt : {};
  useEffect(() => {
    if (!attempt.problem || attempt.lasting) return;
    const fade = setTimeout(() => setAttempt({}), PROBLEM_MS);
    return () => clearTimeout(fade);
  }, [attempt]);

  function failure(error: unknown): Attempt {
    const problem = sentenceFor(error);
    // This refusal is itself about the change of position.
    if (Refusal.from(error).reason === "VERSION_MISMATCH") return { problem };
    return { position, problem, lasting: position !== undefined && isTemporary(error) };
  }

  const act: Act = async (action) => {
    if (busy) return;
    const started = { position, busy: true };
    setAttempt(started);
    const ended = await action().then(() => ({}), failure);
    setAttempt((current) => (current === started ? ended : current));
  };
  return { act, busy, problem };
}
