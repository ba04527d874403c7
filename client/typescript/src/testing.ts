// A server for your own tests, whose time moves only when you say so.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { durationFromMs } from "@bufbuild/protobuf/wkt";
import { Code } from "@connectrpc/connect";
import { Channel } from "./channel.js";
import { Credentials } from "./credentials.js";
import { TestService } from "./gen/index.js";
import { createStub } from "./grpc-stub.js";
import { Refusal } from "./refusal.js";

export interface ServerOptions {
  /** More flags for the server, such as "--retention=24h". */
  flags?: string[] | undefined;
  /** Uses the server that is already running at an address like "http://localhost:50051". */
  address?: string | undefined;
  /** If the server has API keys, one of them. */
  token?: string | undefined;
}

export interface Server {
  /** Give this to `connect`. */
  address: string;
  /** Resolves once the server has recorded every deadline that passed. */
  advanceTime(ms: number): Promise<void>;
  /** Stops the server, if `startServer` started it. */
  close(): Promise<void>;
}

const READY = "listening on ";

const HOW_TO_GET_ONE = `Build it with \`tools/bazel build //service:server\` in the referee's \
repository, and set TICTACTOE_TEST_SERVER to its path. Or run it elsewhere with \
\`--store=memory --manual_time\`, and use startServer({ address }).`;

/**
 * Runs a server in memory, on a free port, with `--manual_time`. The program is the one that
 * TICTACTOE_TEST_SERVER names, or else `tictactoe-server` from the PATH.
 */
export async function startServer(options: ServerOptions = {}): Promise<Server> {
  const { flags = [], address: given, token } = options;
  if (given && flags.length > 0) {
    throw new TypeError("a server that is already running takes no flags");
  }
  const headers = await new Credentials(token).headers();
  const { address, stop } = given ? { address: given, stop: async () => {} } : await run(flags);
  const channel = new Channel(address);
  const stub = createStub(TestService, channel);
  return {
    address,
    async advanceTime(ms) {
      if (!Number.isFinite(ms)) throw new TypeError(`ms must be a number, but is ${ms}`);
      // There is one attempt, because a second could move the time twice.
      await stub
        .advanceTime({ duration: durationFromMs(Math.round(ms)) }, { headers, timeoutMs: 60_000 })
        .catch((error) => {
          const refusal = Refusal.from(error);
          if (refusal.code !== Code.Unimplemented) throw refusal;
          throw new Error(`${address} does not run with --manual_time`);
        });
    },
    close() {
      channel.close();
      return stop();
    },
  };
}

async function run(flags: string[]): Promise<{ address: string; stop: () => Promise<void> }> {
  const program = process.env.TICTACTOE_TEST_SERVER || "tictactoe-server";
  // The server would take these for flags, and they are meant for a real one.
  const variables = Object.entries(process.env).filter(([name]) => !name.startsWith("TICTACTOE_"));
  const server = spawn(
    program,
    ["--listen=127.0.0.1:0", "--store=memory", "--manual_time", ...flags],
    { env: Object.fromEntries(variables), stdio: ["ignore", "pipe", "pipe"] },
  );
  await once(server, "spawn").catch((cause) => {
    throw new Error(`cannot run the program ${program}. ${HOW_TO_GET_ONE}`, { cause });
  });
  const kill = () => server.kill("SIGKILL");
  process.on("exit", kill);
  const ended = once(server, "close").finally(() => process.off("exit", kill));
  let log = "";
  server.stderr.setEncoding("utf8").on("data", (text) => {
    log = (log + text).slice(-10_000);
  });
  for await (const line of createInterface({ input: server.stdout })) {
    if (!line.startsWith(READY)) continue;
    server.stdout.resume();
    const stop = async () => {
      kill();
      await ended;
    };
    return { address: `http://${line.slice(READY.length)}`, stop };
  }
  await ended;
  throw new Error(`${program} did not start: ${log.trim()}`);
}
