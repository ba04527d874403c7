// Connect's stub on top of grpc-js, whose calls cost Node half as much as those of Connect.

import {
  create,
  type DescMethod,
  type DescService,
  fromBinary,
  toBinary,
} from "@bufbuild/protobuf";
import { type CallOptions, type Client, ConnectError } from "@connectrpc/connect";
import { Metadata, type ServiceError } from "@grpc/grpc-js";
import type { Channel } from "./channel.js";
import { StatusSchema } from "./gen/error_details_pb.js";

type Request = Record<string, unknown>;
type Options = CallOptions & { headers?: Record<string, string> };

function metadataOf({ headers }: Options): Metadata {
  const metadata = new Metadata();
  for (const name in headers) metadata.set(name, headers[name] ?? "");
  return metadata;
}

function errorOf(cause: ServiceError): ConnectError {
  const error = new ConnectError(cause.details, cause.code as number, undefined, undefined, cause);
  const [status] = cause.metadata?.get("grpc-status-details-bin") ?? [];
  if (status instanceof Uint8Array) {
    error.details = fromBinary(StatusSchema, status).details.map(({ typeUrl, value }) => ({
      type: typeUrl.slice(typeUrl.lastIndexOf("/") + 1),
      value,
    }));
  }
  return error;
}

/** grpc-js records a stack in every call, which is slow. A `Refusal` has a stack of its own. */
function withoutStacks<Result>(start: () => Result): Result {
  const { stackTraceLimit } = Error;
  Reflect.set(Error, "stackTraceLimit", 0);
  try {
    return start();
  } finally {
    Reflect.set(Error, "stackTraceLimit", stackTraceLimit);
  }
}

function rpcFor(channel: Channel, { parent, name, input, output, methodKind }: DescMethod) {
  const path = `${channel.prefix}/${parent.typeName}/${name}`;
  const encode = (request: Request) => Buffer.from(toBinary(input, create(input, request)));
  // Parts of a plain array are cheaper to take than those of a Buffer.
  const decode = (bytes: Buffer) =>
    fromBinary(output, new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.length));

  const unary = (request: Request, options: Options) =>
    new Promise((resolve, reject) => {
      const { signal, timeoutMs = Number.POSITIVE_INFINITY } = options;
      signal?.throwIfAborted();
      const cancel = () => call.cancel();
      const limit = { deadline: Date.now() + timeoutMs };
      const done = (error: ServiceError | null, reply: unknown) => {
        signal?.removeEventListener("abort", cancel);
        if (error) reject(errorOf(error));
        else resolve(reply);
      };
      const call = withoutStacks(() =>
        channel
          .next()
          .makeUnaryRequest(path, encode, decode, request, metadataOf(options), limit, done),
      );
      signal?.addEventListener("abort", cancel);
    });

  async function* stream(request: Request, options: Options) {
    const { signal, onHeader } = options;
    signal?.throwIfAborted();
    const call = channel
      .next()
      .makeServerStreamRequest(path, encode, decode, request, metadataOf(options));
    const cancel = () => call.cancel();
    signal?.addEventListener("abort", cancel);
    call.on("metadata", () => onHeader?.(new Headers())).on("error", () => {});
    try {
      yield* call;
    } catch (error) {
      throw errorOf(error as ServiceError);
    } finally {
      signal?.removeEventListener("abort", cancel);
      cancel();
    }
  }

  return methodKind === "unary" ? unary : stream;
}

/** Of Connect's options it takes `signal`, `timeoutMs`, `onHeader`, and `headers` as an object. */
export function createStub<Service extends DescService>(service: Service, channel: Channel) {
  const rpcs = service.methods.map((method) => [method.localName, rpcFor(channel, method)]);
  return Object.fromEntries(rpcs) as Client<Service>;
}
