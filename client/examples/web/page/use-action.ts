import { useEffect, useState } from "preact/hooks";
import { sentenceFor } from "./refusals.ts";

const PROBLEM_MS = 8000;

/** Does what a person asked for. It never throws. */
export type Act = (action: () => Promise<unknown>) => Promise<void>;

/** Runs one action at a time, so that a double click does one thing, and words its failure. */
export function useAction(): { act: Act; busy: boolean; problem: string } {
  const [{ busy, problem }, setState] = useState({ busy: false, problem: "" });
  useEffect(() => {
    if (!problem) return;
    const fade = setTimeout(() => setState((state) => ({ ...state, problem: "" })), PROBLEM_MS);
    return () => clearTimeout(fade);
  }, [problem]);

  const act: Act = async (action) => {
    if (busy) return;
    setState({ busy: true, problem: "" });
    setState({ busy: false, problem: await action().then(() => "", sentenceFor) });
  };
  return { act, busy, problem };
}
