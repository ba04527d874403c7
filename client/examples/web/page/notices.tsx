import type { ComponentChildren } from "preact";
import { sentenceFor } from "./refusals.ts";
import type { Live } from "./use-live.ts";

interface Props {
  live: Live<unknown>;
  problem: string;
  /** Whether the page shows a game that can be lost on time. */
  timed?: boolean;
  children?: ComponentChildren;
}

/**
 * Stays in sight however the page is scrolled. Its regions are always on the page, since a screen
 * reader announces only changes to a region that it knows.
 */
export function Notices({ live, problem, timed, children }: Props) {
  return (
    <div class="notices">
      <div role="alert">
        {live.reconnecting && (
          <p class="reconnecting">Reconnecting… {timed && "The clocks may be running."}</p>
        )}
        {live.error !== undefined && <p>{sentenceFor(live.error)}</p>}
        {problem && <p>{problem}</p>}
      </div>
      <div aria-live="polite">{children}</div>
    </div>
  );
}
