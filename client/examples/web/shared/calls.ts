// What the page and the backend both need to call the referee.

import { type Code, ConnectError, type Interceptor } from "@connectrpc/connect";
import { type ErrorInfo, ErrorInfoSchema } from "../gen/google/rpc/error_info_pb.js";

/** Streams ask for a heartbeat this often, and count as broken when a few are missed. */
export const HEARTBEAT_SECONDS = 10;

/** Sends an API key or a token with every call. */
export function bearer(credential: string): Interceptor {
  return (next) => (request) => {
    request.header.set("authorization", `Bearer ${credential}`);
    return next(request);
  };
}

/** Why a call was refused. Undefined if it failed in another way, such as on the network. */
export function infoOf(error: unknown): ErrorInfo | undefined {
  return ConnectError.from(error).findDetails(ErrorInfoSchema)[0];
}

/** A refusal of the site's own, in the shape of the referee's. */
export function refusal(code: Code, reason: string, message: string): ConnectError {
  const info = { desc: ErrorInfoSchema, value: { reason, domain: "site" } };
  return new ConnectError(`${reason}: ${message}`, code, undefined, [info]);
}
