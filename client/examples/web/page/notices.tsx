import { sentenceFor } from "./refusals.ts";
import type { Streamed } from "./use-stream.ts";

/** Always on the page, since a screen reader announces only changes to a region that it knows. */
export function Notices({ stream, problem }: { stream: Streamed<unknown>; problem: string }) {
  return (
    <div class="notices" role="alert">
      {stream.reconnecting && <p class="reconnecting">Reconnecting…</p>}
      {stream.error !== undefined && <p>{sentenceFor(stream.error)}</p>}
      {problem && <p>{problem}</p>}
    </div>
  );
}
