import type { SecureContextOptions } from "node:tls";
import { Connection, type Options } from "./connection.js";
import { createReferee, type Referee } from "./referee.js";
import { openTransport } from "./transport.js";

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
  const [transport, disconnect] = openTransport(address, options.tls);
  return createReferee(new Connection(transport, options), disconnect);
}
