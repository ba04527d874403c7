import type { SecureContextOptions } from "node:tls";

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
