// Carries out the plans of features.py in Chromium, through the proxy that the manual describes.
//
//   browser_driver.js TRAEFIK_FOLDER ADDRESS library|stub
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import { createInterface } from "node:readline";
import { setTimeout } from "node:timers/promises";
import { buildSync } from "esbuild";
import { chromium } from "playwright-core";

const [traefik, address, side] = process.argv.slice(2);

async function listen(handler) {
  const server = createServer(handler).listen(0, "127.0.0.1");
  await once(server, "listening");
  return [server, `127.0.0.1:${server.address().port}`];
}

const entryPoints = [`${import.meta.dirname}/page.js`];
const [script] = buildSync({ entryPoints, bundle: true, write: false }).outputFiles;
const [, site] = await listen((_, response) => response.end("<!doctype html>"));
const [placeholder, proxy] = await listen();
await once(placeholder.close(), "close");
const running = spawn("packaging/traefik/run", [proxy, address, `http://${site}`], {
  env: { PATH: `${traefik}:${process.env.PATH}` },
  stdio: "ignore",
});
process.on("exit", () => running.kill());
// Traefik answers 404 until it has read its routes.
const probe = () => fetch(`http://${proxy}/tictactoe.v1.GameService/`).catch(() => {});
for (let tries = 0; ((await probe())?.status ?? 404) === 404; tries++) {
  if (tries === 300) throw new Error("Traefik did not start");
  await setTimeout(100);
}

const executablePath = execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
const browser = await chromium.launch({
  executablePath,
  args: ["--disable-gpu", "--disable-quic"],
});
const page = await browser.newPage();
await page.goto(`http://${site}/?${new URLSearchParams({ proxy: `http://${proxy}`, side })}`);
await page.addScriptTag({ content: script.text });
const session = await page.context().newCDPSession(page);
await session.send("Performance.enable");

async function cpu() {
  const { metrics } = await session.send("Performance.getMetrics");
  return metrics.find(({ name }) => name === "ThreadTime").value;
}

for await (const line of createInterface({ input: process.stdin })) {
  await page.evaluate((text) => globalThis.prepare(text), line);
  const before = await cpu();
  await page.evaluate(() => globalThis.run());
  console.log(JSON.stringify({ cpu: (await cpu()) - before }));
}
await browser.close();
process.exit();
