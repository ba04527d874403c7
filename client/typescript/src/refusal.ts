import { fromBinary } from "@bufbuild/protobuf";
import { Code, ConnectError } from "@connectrpc/connect";
import { ErrorInfoSchema } from "./gen/error_details_pb.js";
import type { Reason } from "./gen/index.js";

/** A reason as a refusal gives it, such as "NOT_YOUR_TURN". refusal.proto explains each. */
export type ReasonName = Exclude<keyof typeof Reason, "UNSPECIFIED">;

/**
 * A call that failed. If its code is `Unavailable` or `DeadlineExceeded`, a write may still have
 * happened. With any other code, nothing was changed.
 */
export class Refusal extends Error {
  override readonly name = "Refusal";
  /** Empty if the service did not answer. */
  readonly reason: ReasonName | "";

  constructor(
    /** gRPC's status code. */
    readonly code: Code,
    reason: string,
    message: string,
    /** The details that come with the reason, such as `next_player_id`. */
    readonly facts: Readonly<Record<string, string>> = {},
    options?: ErrorOptions,
  ) {
    super(message, options);
    this.reason = reason as ReasonName;
  }

  /** Reads the error of any Connect call, which becomes the `cause`. */
  static from(error: unknown): Refusal {
    if (error instanceof Refusal) return error;
    const cause = ConnectError.from(error);
    for (const detail of cause.details) {
      if ("type" in detail && detail.type === "google.rpc.ErrorInfo") {
        const { reason, metadata } = fromBinary(ErrorInfoSchema, detail.value);
        return new Refusal(cause.code, reason, cause.rawMessage, metadata, { cause });
      }
    }
    const code = DELIBERATE.includes(cause.code) ? cause.code : Code.Unavailable;
    return new Refusal(code, "", cause.rawMessage, {}, { cause });
  }
}

// Connect reports a broken connection with almost any code, but not with these.
const DELIBERATE = [
  Code.DeadlineExceeded,
  Code.PermissionDenied,
  Code.ResourceExhausted,
  Code.Unauthenticated,
  Code.Unimplemented,
];

type Status = Pick<Refusal, "code" | "facts">;

/** Whether the service could not be reached or could not work, and may be able to soon. */
export function isOutage({ code, facts }: Status): boolean {
  return (code === Code.Unavailable || code === Code.DeadlineExceeded) && !("damaged" in facts);
}

/** Whether the server has too much to do just now. */
export function isBusy({ facts }: Status): boolean {
  return facts.limit === "max_calls" || facts.limit === "max_queued_writes";
}

/** Whether there was no connection to send the call on. Only grpc-js can tell, and only in words. */
export function wasNotSent({ reason, message }: Refusal): boolean {
  return !reason && /^(No connection established|Name resolution failed)/.test(message);
}

/**
 * What to tell the caller of a write, if an earlier attempt failed with `doubt`. The write stays in
 * doubt unless the server got far enough to look for its request id.
 */
export function outcome(last: Refusal, doubt: Refusal | undefined): Refusal {
  const judged =
    last.reason === "LIMIT_REACHED"
      ? last.facts.limit === "max_games" || last.facts.limit === "max_events_per_game"
      : !["", "BAD_CREDENTIALS", "READ_ONLY"].includes(last.reason);
  if (!doubt || judged || isOutage(last)) return last;
  const message = `${doubt.message}; then ${last.message}`;
  return new Refusal(doubt.code, doubt.reason, message, doubt.facts, { cause: doubt.cause });
}
