// The real server, proxy and backend, on free loopback ports.

import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after } from "node:test";
import { setTimeout } from "node:timers/promises";
import { createClient, type Interceptor } from "@connectrpc/connect";
import { createGrpcWebTransport } from "@connectrpc/connect-web";
import { GameService, Refusal } from "@tictactoe/client";
import { connect } from "@tictactoe/client/node";
import { startLine } from "./line.ts";

export const REPO = join(import.meta.dirname, "../../../..");
export const API_KEY = "a-key-for-the-tests-of-the-example-site";

/** A folder that goes when the tests' process ends. */
export function scratch(): string {
  const folder = mkdtempSync(join(tmpdir(), "site-test-"));
  process.on("exit", () => rmSync(folder, { recursive: true }));
  return folder;
}

export function isFree(port: number): Promise<boolean> {
  return new Promise((resolve) => {
    const probe = createServer().on("error", () => resolve(false));
    probe.listen(port, "127.0.0.1", () => probe.close(() => resolve(true)));
  });
}

/** The first of three, below the range from which the system gives ports to connections. */
export async function freePorts(): Promise<number> {
  for (;;) {
    const first = 20_000 + Math.floor(Math.random() * 10_000);
    if ((await Promise.all([first, first + 1, first + 2].map(isFree))).every(Boolean)) return first;
  }
}

/** For `assert.rejects`. */
export const refusedAs = (reason: string) => (error: unknown) =>
  Refusal.from(error).reason === reason;

/** Calls as a page does, but without retries. */
export function browserClient(baseUrl: string, token: string) {
  const bearer: Interceptor = (next) => (request) => {
    request.header.set("authorization", `Bearer ${token}`);
    return next(request);
  };
  const transport = createGrpcWebTransport({ baseUrl, interceptors: [bearer] });
  return createClient(GameService, transport);
}

/** A program that can be stopped and started again. */
function program(command: string[], env: Record<string, string>, probe: () => Promise<unknown>) {
  let child: ChildProcess | undefined;
  const running = () => child?.exitCode === null && child.signalCode === null;
  return {
    async start() {
      const [file = "", ...args] = command;
      let log = "";
      child = spawn(file, args, { env: { ...process.env, ...env } });
      for (const output of [child.stdout, child.stderr])
        output?.on("data", (text) => (log += text));
      const giveUp = Date.now() + 60_000;
      while (!(await probe().catch(() => false))) {
        if (!running() || Date.now() > giveUp) throw new Error(`${file} did not start:\n${log}`);
        await setTimeout(25);
      }
    },
    async stop(signal: NodeJS.Signals = "SIGKILL") {
      if (child && running()) await Promise.all([once(child, "exit"), child.kill(signal)]);
    },
  };
}

/** Runs until the file's tests are over. */
export async function startStack() {
  if (!process.env.SERVER) throw new Error("SERVER must name the server; ./check sets it");
  const folder = scratch();
  writeFileSync(`${folder}/keys`, `site ${API_KEY}\n`);
  const port = await freePorts();
  const [grpcAddress, proxyAddress] = [`127.0.0.1:${port + 2}`, `127.0.0.1:${port + 1}`];
  const [siteUrl, proxyUrl] = [`http://127.0.0.1:${port}`, `http://${proxyAddress}`];
  const referee = connect(`http://${grpcAddress}`, { token: API_KEY });
  after(() => referee.close());
  const line = await startLine(port + 1);

  const server = program(
    [
      process.env.SERVER,
      `--listen=${grpcAddress}`,
      `--store=sqlite:${folder}/games.db`,
      `--api_keys_file=${folder}/keys`,
    ],
    {},
    () => referee.listGames({}),
  );
  const proxy = program(
    [`${REPO}/packaging/traefik/run`, proxyAddress, grpcAddress, siteUrl],
    {},
    // Traefik listens before it has read its routes.
    async () => (await fetch(`${proxyUrl}/tictactoe.v1.GameService/GetState`)).status !== 404,
  );
  const backend = program(
    [process.execPath, join(import.meta.dirname, "../backend/main.ts")],
    {
      PORT: String(port),
      GRPC_URL: `http://${grpcAddress}`,
      GRPC_WEB_URL: line.url,
      API_KEY,
      DATABASE: `${folder}/site.db`,
    },
    () => fetch(siteUrl),
  );

  const programs = [server, proxy, backend];
  const stop = () => Promise.all(programs.map((each) => each.stop()));
  after(stop);
  try {
    await Promise.all(programs.map((each) => each.start()));
  } catch (error) {
    await stop();
    throw error;
  }
  return { siteUrl, proxyUrl, referee, server, proxy, backend, line };
}
