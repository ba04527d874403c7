// The part of browser_driver.js that runs in the page.
import { createClient } from "@connectrpc/connect";
import { createGrpcWebTransport } from "@connectrpc/connect-web";
import { connect, GameService } from "@tictactoe/client/web";
import { parse, run, withIds } from "./plans.js";

const given = new URLSearchParams(location.search);
const referee = connect(given.get("proxy"));
const stub = createClient(GameService, createGrpcWebTransport({ baseUrl: given.get("proxy") }));
let plan;

const calls = {
  library: (request) => referee[plan.name](request),
  stub: (request, signal) =>
    stub[plan.name](withIds(plan, request), signal ? { signal } : { timeoutMs: 10_000 }),
};

globalThis.prepare = (line) => {
  plan = parse(line);
};
globalThis.run = () => run(plan, calls[given.get("side")]);
