// Serves the bundled page.

import { readFileSync } from "node:fs";
import type { ConnectNodeAdapterOptions } from "@connectrpc/connect-node";

const read = (name: string) => readFileSync(new URL(`../dist/${name}`, import.meta.url), "utf8");

export function serveFiles(refereeUrl: string): ConnectNodeAdapterOptions["fallback"] {
  const files = [
    { path: /^\/(live|(play|watch)\/[\w.-]+)?$/, type: "text/html", body: read("index.html") },
    { path: /^\/main\.js$/, type: "text/javascript", body: read("main.js") },
    { path: /^\/main\.css$/, type: "text/css", body: read("main.css") },
    { path: /^\/icon\.svg$/, type: "image/svg+xml", body: read("icon.svg") },
  ];
  const referee = new URL(refereeUrl).origin;
  const policy = `default-src 'self'; connect-src 'self' ${referee}; frame-ancestors 'none'`;

  return (request, response) => {
    const path = request.url?.split("?")[0] ?? "";
    const file = files.find((candidate) => candidate.path.test(path));
    response.statusCode = file ? 200 : 404;
    response.setHeader("content-type", `${file?.type ?? "text/plain"}; charset=utf-8`);
    response.setHeader("content-security-policy", policy);
    response.setHeader("cache-control", "no-cache");
    response.end(file?.body ?? "There is no such page.\n");
  };
}
