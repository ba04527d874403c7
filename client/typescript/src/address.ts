// What the library and the gateway share about a connection from Node.

import type { SecureContextOptions } from "node:tls";

/** How long a server may take to accept a connection. */
export const CONNECT_MS = 5000;

/** The time between pings. The server drops a client that pings more often than every five seconds. */
export const PING_MS = 5500;

/** Throws if a connection from Node cannot be made with these. */
export function checkAddress(address: string, tls?: SecureContextOptions): void {
  if (!/^https?:\/\//.test(address)) {
    throw new TypeError(`the address must start with http:// or https://, but is "${address}"`);
  }
  if (tls && !address.startsWith("https")) {
    throw new TypeError("the option tls needs an address that starts with https://");
  }
  if (!tls?.cert !== !tls?.key) {
    throw new TypeError("a client certificate needs its key, and a key its certificate");
  }
}
