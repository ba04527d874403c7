// The gRPC connection of everything that runs in Node.

import type { SecureContextOptions } from "node:tls";
import type { Transport } from "@connectrpc/connect";
import { createGrpcTransport, Http2SessionManager } from "@connectrpc/connect-node";
import { SILENCE_MS } from "./slots.js";

// The server drops a client that pings more often than every five seconds.
const PINGS = { pingIntervalMs: 5500, pingTimeoutMs: SILENCE_MS, connectTimeoutMs: 5000 };

/** A transport that connects on first use, and the function that disconnects it. */
export function openTransport(
  address: string,
  tls?: SecureContextOptions,
): [Transport, () => void] {
  if (!/^https?:\/\//.test(address)) {
    throw new TypeError(`the address must start with http:// or https://, but is "${address}"`);
  }
  if (tls && !address.startsWith("https")) {
    throw new TypeError("the option tls needs an address that starts with https://");
  }
  if (!tls?.cert !== !tls?.key) {
    throw new TypeError("a client certificate needs its key, and a key its certificate");
  }
  const sessionManager = new Http2SessionManager(address, PINGS, tls);
  return [createGrpcTransport({ baseUrl: address, sessionManager }), () => sessionManager.abort()];
}
