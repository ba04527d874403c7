// The network between the browsers and the proxy, which a test can break while the server stays up.

import { once } from "node:events";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";
import { after } from "node:test";

/** Relays to a loopback port until the file's tests are over. */
export async function startLine(port: number) {
  let state: "up" | "stalled" | "cut" = "up";
  const sockets = new Set<Socket>();

  function relay(from: Socket, to: Socket) {
    sockets.add(from);
    from.on("data", (bytes) => state === "up" && to.write(bytes));
    from.on("error", () => {});
    from.on("close", () => {
      sockets.delete(from);
      to.end();
    });
  }
  function change(next: typeof state) {
    state = next;
    // A connection that has lost bytes in a stall is of no use afterwards.
    if (next !== "stalled") for (const socket of sockets) socket.destroy();
  }

  const listener = createServer((browser) => {
    if (state === "cut") return void browser.destroy();
    const proxy = connect(port, "127.0.0.1");
    relay(browser, proxy);
    relay(proxy, browser);
  });
  await once(listener.listen(0, "127.0.0.1"), "listening");
  after(() => {
    change("cut");
    listener.close();
  });
  return {
    url: `http://127.0.0.1:${(listener.address() as AddressInfo).port}`,
    /** Breaks every connection, and each new one. */
    cut: () => change("cut"),
    /** Connections stay open, but nothing passes. */
    stall: () => change("stalled"),
    mend: () => change("up"),
  };
}
