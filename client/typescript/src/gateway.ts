// Serves every call as JSON over HTTP, by passing it on to the referee. It holds no key.

import type { IncomingMessage, RequestListener, ServerResponse } from "node:http";
import type { DescMethod } from "@bufbuild/protobuf";
import {
  type CallOptions,
  ConnectError,
  createClient,
  type HandlerContext,
  type Transport,
} from "@connectrpc/connect";
import { connectNodeAdapter } from "@connectrpc/connect-node";
import { GameService } from "./gen/index.js";
import { Refusal } from "./refusal.js";

const CONTENT_TYPE = /^application\/(connect\+)?(json|proto)\b/i;
const NO_SUCH_CALL = `there is no such call; a path looks like /${GameService.typeName}/Move`;

function optionsOf(context: HandlerContext): CallOptions {
  const authorization = context.requestHeader.get("authorization");
  const timeoutMs = context.timeoutMs();
  return {
    headers: authorization ? { authorization } : {},
    signal: context.signal,
    // To Connect, 0 means no deadline.
    timeoutMs: timeoutMs === undefined ? undefined : Math.max(1, timeoutMs),
  };
}

/** The error without gRPC's headers, and with its reason and facts also as plain JSON. */
function rethrow(error: unknown): never {
  const { code, message, reason, facts } = Refusal.from(error);
  const readable = new ConnectError(message, code);
  const debug = { reason, metadata: facts };
  readable.details = ConnectError.from(error).details.map((detail) => ({ ...detail, debug }));
  throw readable;
}

function refuse(response: ServerResponse, status: number, code: string, message: string): void {
  response.writeHead(status, { "content-type": "application/json" });
  response.end(JSON.stringify({ code, message }));
}

/** Connect would answer this with an empty body. */
function wrongContent({ method, url, headers }: IncomingMessage): string | undefined {
  const [type, enveloped] = CONTENT_TYPE.exec(headers["content-type"] ?? "") ?? [];
  if (method !== "POST" || !type) return "send a POST with content-type: application/json";
  const rpc = GameService.methods.find(({ name }) => url?.endsWith(`/${name}`));
  if (rpc?.methodKind !== "server_streaming" || enveloped) return undefined;
  return `${rpc.name} is a stream. To wait for a change, call GetState with afterVersion and wait`;
}

/** `isLocal` says that only this machine can reach the gateway. */
export function gateway(transport: Transport, isLocal: boolean): RequestListener {
  const stub = createClient(GameService, transport);
  const forward = ({ localName, methodKind }: DescMethod) => {
    const rpc = (request: unknown, context: HandlerContext) =>
      Reflect.get(stub, localName)(request, optionsOf(context));
    if (methodKind === "unary") {
      return (request: unknown, context: HandlerContext) => rpc(request, context).catch(rethrow);
    }
    return async function* (request: unknown, context: HandlerContext) {
      try {
        yield* rpc(request, context);
      } catch (error) {
        rethrow(error);
      }
    };
  };
  const handlers = GameService.methods.map((method) => [method.localName, forward(method)]);
  const serve = connectNodeAdapter({
    routes: (router) => router.service(GameService, Object.fromEntries(handlers)),
    grpc: false,
    grpcWeb: false,
    readMaxBytes: 1 << 20,
    jsonOptions: { ignoreUnknownFields: false, alwaysEmitImplicit: true },
    fallback: (_, response) =>
      refuse(response as ServerResponse, 404, "unimplemented", NO_SUCH_CALL),
  });

  return (request, response) => {
    // A server without keys trusts whoever can reach it. The gateway must not widen that to other
    // machines, or to the pages in a browser on this one.
    if (!request.headers.authorization && (!isLocal || request.headers.origin)) {
      return refuse(response, 401, "unauthenticated", "send authorization: Bearer KEY_OR_TOKEN");
    }
    const complaint = wrongContent(request);
    if (complaint) return refuse(response, 415, "invalid_argument", complaint);
    serve(request, response);
  };
}
