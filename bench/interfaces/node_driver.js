// Carries out the plans of features.py in Node. With "json", the address is that of a gateway.
//
//   node_driver.js ADDRESS library|stub|json
import { createInterface } from "node:readline";
import grpc from "@grpc/grpc-js";
import loader from "@grpc/proto-loader";
import { connect } from "@tictactoe/client/node";
import { parse, run, withIds } from "./plans.js";

const [address, side] = process.argv.slice(2);

function library() {
  const referee = connect(`http://${address}`);
  return (plan) => (request) => referee[plan.name](request);
}

function stub() {
  // These options make the fewest conversions, so this is the stub at its fastest.
  const api = loader.loadSync("tictactoe/v1/game_service.proto", { includeDirs: ["proto"] });
  const { GameService } = grpc.loadPackageDefinition(api).tictactoe.v1;
  const options = { "grpc.enable_http_proxy": 0 };
  const client = new GameService(address, grpc.credentials.createInsecure(), options);
  return (plan) => (request, signal) => {
    if (plan.messages) {
      const stream = client[plan.method](request).on("error", () => {});
      signal.addEventListener("abort", () => stream.cancel());
      return stream;
    }
    return new Promise((resolve, reject) => {
      const done = (error, reply) => (error ? reject(error) : resolve(reply));
      client[plan.method](withIds(plan, request), { deadline: Date.now() + 10_000 }, done);
    });
  };
}

function json() {
  return (plan) => async (request) => {
    const reply = await fetch(`http://${address}/tictactoe.v1.GameService/${plan.method}`, {
      method: "POST",
      headers: { "content-type": "application/json" },
      body: JSON.stringify(withIds(plan, request)),
    });
    const body = await reply.text();
    if (!reply.ok) throw new Error(body);
  };
}

const callFor = { library, stub, json }[side]();
for await (const line of createInterface({ input: process.stdin })) {
  const plan = parse(line);
  const before = process.cpuUsage();
  await run(plan, callFor(plan));
  const { user, system } = process.cpuUsage(before);
  console.log(JSON.stringify({ cpu: (user + system) / 1e6 }));
}
process.exit();
