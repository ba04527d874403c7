// The site's backend. It holds the API key, which never reaches a browser.

import { createServer } from "node:http";
import { ConnectError, type Interceptor } from "@connectrpc/connect";
import { connectNodeAdapter } from "@connectrpc/connect-node";
import { SiteService } from "../gen/site/v1/site_pb.js";
import { Database } from "./database.ts";
import { serveFiles } from "./files.ts";
import { connectReferee } from "./referee.ts";
import { siteService } from "./service.ts";

function setting(name: string, meaning: string, shape = /./): string {
  const value = process.env[name];
  if (value && shape.test(value)) return value;
  console.error(`Set ${name} to ${meaning}.`);
  process.exit(2);
}

const port = setting("PORT", "the port to serve on", /^\d+$/);
const grpcUrl = setting("GRPC_URL", "the referee, such as http://127.0.0.1:50051", /^https?:\/\//);
const webUrl = setting("GRPC_WEB_URL", "its proxy, such as http://127.0.0.1:8081", /^https?:\/\//);
const apiKey = setting("API_KEY", "a key from the referee's --api_keys_file");
const database = setting("DATABASE", "a SQLite file, for names and scores");

/** Refusals go on to the page, with their reason. It hears nothing of our own bugs, so log those. */
const logBugs: Interceptor = (next) => (request) =>
  next(request).catch((error) => {
    if (!(error instanceof ConnectError)) console.error(error);
    throw error;
  });

const service = siteService(connectReferee(grpcUrl, apiKey), new Database(database), webUrl);
const handler = connectNodeAdapter({
  routes: (router) => router.service(SiteService, service),
  fallback: serveFiles(webUrl),
  interceptors: [logBugs],
  readMaxBytes: 4096,
});
createServer(handler).listen(Number(port), "127.0.0.1");
