import type { SecureContextOptions } from "node:tls";
import { Channel } from "./channel.js";
import { Connection, type Options } from "./connection.js";
import { GameService } from "./gen/index.js";
import { createStub } from "./grpc-stub.js";
import { createReferee, type Referee } from "./referee.js";

export * from "./index.js";

export interface NodeOptions extends Options {
  /**
   * For an https address, as PEM text: `ca` if the system does not trust the server's authority,
   * and `cert` with `key` for mutual TLS.
   */
  tls?: SecureContextOptions;
}

/** A client that speaks gRPC to an address like "http://localhost:50051". It connects on first use. */
export function connect(address: string, options: NodeOptions = {}): Referee {
  const channel = new Channel(address, options.tls);
  const connection = new Connection(createStub(GameService, channel), options);
  return createReferee(connection, () => channel.close());
}
