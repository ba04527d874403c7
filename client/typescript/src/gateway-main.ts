#!/usr/bin/env node
// The command tictactoe-gateway.

import { lookup } from "node:dns/promises";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { parseArgs } from "node:util";
import { createGrpcTransport } from "@connectrpc/connect-node";
import { CONNECT_MS, checkAddress, PING_MS } from "./address.js";
import { gateway } from "./gateway.js";
import { SILENCE_MS } from "./slots.js";

const USAGE = `Serves the referee's calls as JSON over HTTP.

  --listen HOST:PORT  Where to listen. The default is 127.0.0.1:8081.
  --server URL        The referee. The default is http://localhost:50051.`;

async function main(): Promise<void> {
  const { values } = parseArgs({
    options: {
      listen: { type: "string", default: "127.0.0.1:8081" },
      server: { type: "string", default: "http://localhost:50051" },
      help: { type: "boolean", short: "h" },
    },
  });
  if (values.help) return console.log(USAGE);
  const [, host, port] = /^(.+):(\d+)$/.exec(values.listen) ?? [];
  if (!host) throw new Error(`--listen must look like 127.0.0.1:8081, but is "${values.listen}"`);
  const { address } = await lookup(host.replace(/^\[(.*)\]$/, "$1"));
  checkAddress(values.server);
  const transport = createGrpcTransport({
    baseUrl: values.server,
    pingIntervalMs: PING_MS,
    pingTimeoutMs: SILENCE_MS,
    connectTimeoutMs: CONNECT_MS,
  });
  const server = createServer(gateway(transport, address === "::1" || address.startsWith("127.")));
  await once(server.listen(Number(port), address), "listening");
  console.log(`listening on ${host}:${(server.address() as AddressInfo).port}`);
}

main().catch((error) => {
  console.error(`tictactoe-gateway: ${error.message}`);
  process.exitCode = 2;
});
