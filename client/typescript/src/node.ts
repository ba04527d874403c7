import type { SecureContextOptions } from "node:tls";
import { createGrpcTransport, Http2SessionManager } from "@connectrpc/connect-node";
import { Connection, type Options } from "./connection.js";
import { createReferee, type Referee } from "./referee.js";
import { SILENCE_MS } from "./slots.js";

export * from "./index.js";

export interface NodeOptions extends Options {
  /**
   * For an https address, as PEM text: `ca` if the system does not trust the server's authority,
   * and `cert` with `key` for mutual TLS.
   */
  tls?: SecureContextOptions;
}

// The server drops a client that pings more often than every five seconds.
const PINGS = { pingIntervalMs: 5500, pingTimeoutMs: SILENCE_MS, connectTimeoutMs: 5000 };

/** A client that speaks gRPC to an address like "http://localhost:50051". It connects on first use. */
export function connect(address: string, options: NodeOptions = {}): Referee {
  if (!/^https?:\/\//.test(address)) {
    throw new TypeError(`the address must start with http:// or https://, but is "${address}"`);
  }
  if (options.tls && !address.startsWith("https")) {
    throw new TypeError("the option tls needs an address that starts with https://");
  }
  if (!options.tls?.cert !== !options.tls?.key) {
    throw new TypeError("a client certificate needs its key, and a key its certificate");
  }
  const sessionManager = new Http2SessionManager(address, PINGS, options.tls);
  const transport = createGrpcTransport({ baseUrl: address, sessionManager });
  return createReferee(new Connection(transport, options), () => sessionManager.abort());
}
