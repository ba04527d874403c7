// The page's line to its own backend. Its line to the referee is in access.ts.

import { MethodOptions_IdempotencyLevel } from "@bufbuild/protobuf/wkt";
import { createClient, type Interceptor } from "@connectrpc/connect";
import { createConnectTransport } from "@connectrpc/connect-web";
import { SiteService } from "../gen/site/v1/site_pb.js";
import { isTemporary } from "./refusals.ts";
import { sleep } from "./use-live.ts";

/** Sends a write again, unchanged, until its time is up. Reads are repeated by `useLive`. */
const retry: Interceptor = (next) => async (request) => {
  const isRead = request.method.idempotency === MethodOptions_IdempotencyLevel.NO_SIDE_EFFECTS;
  for (;;) {
    try {
      return await next(request);
    } catch (error) {
      if (isRead || !isTemporary(error) || request.signal.aborted) throw error;
      await sleep(500);
    }
  }
};

export const site = createClient(
  SiteService,
  createConnectTransport({ baseUrl: "/", interceptors: [retry], defaultTimeoutMs: 10_000 }),
);
