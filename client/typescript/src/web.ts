import { createClient } from "@connectrpc/connect";
import { createGrpcWebTransport } from "@connectrpc/connect-web";
import { Connection, type Options } from "./connection.js";
import { GameService } from "./gen/index.js";
import { createReferee, type Referee } from "./referee.js";

export * from "./index.js";

/** A client that speaks gRPC-Web to the proxy at this address. Give a page a token, never a key. */
export function connect(address: string, options: Options = {}): Referee {
  const stub = createClient(GameService, createGrpcWebTransport({ baseUrl: address }));
  return createReferee(new Connection(stub, options));
}
