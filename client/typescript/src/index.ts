// What Node and browsers share. Both "/node" and "/web" export all of this too.

export { fromJson, fromJsonString, toJson, toJsonString } from "@bufbuild/protobuf";
export { Code } from "@connectrpc/connect";
export type { CallOptions, Options } from "./connection.js";
export * from "./gen/index.js";
export type { Referee } from "./referee.js";
export { type ReasonName, Refusal } from "./refusal.js";
export type { WatchOptions } from "./streams.js";
