// The client's methods, which are made from the service's description.

import type { DescMethod, Message, MessageInitShape, MessageShape } from "@bufbuild/protobuf";
import { unary } from "./calls.js";
import type { CallOptions, Connection } from "./connection.js";
import { GameService } from "./gen/index.js";
import { copy, withJson } from "./messages.js";
import type { WatchOptions } from "./streams.js";
import { followEvents, followResults, watchGame, watchGames } from "./watches.js";

type Methods = typeof GameService.method;
type Request<Name extends keyof Methods> = MessageInitShape<Methods[Name]["input"]>;
type Response<Name extends keyof Methods> = MessageShape<Methods[Name]["output"]>;

/** Protobuf's types make every message field optional, but a reply always has these. */
type Filled<Reply> = Reply & {
  [Field in keyof Reply & ("game" | "match" | "evaluation")]-?: NonNullable<Reply[Field]>;
};

type Call<Name extends keyof Methods> = (
  request: Request<Name>,
  options?: CallOptions,
) => Promise<Filled<Response<Name>>>;

type Watch<Name extends keyof Methods> = (
  request: Request<Name>,
  options?: WatchOptions,
) => AsyncGenerator<Response<Name>, void>;

/**
 * A method for each RPC in game_service.proto. A write gets a `requestId` if it has none, and every
 * call is retried while the service is unavailable. A call that fails throws a `Refusal`.
 */
export type Referee = {
  [Name in Exclude<keyof Methods, "watchGame" | "watchGames">]: Call<Name>;
} & {
  /** Each event once and in order, across broken connections, until the result is final. */
  watchGame: Watch<"watchGame">;
  /** After a break it yields the games that changed or ended meanwhile, and `caughtUp` again. */
  watchGames: Watch<"watchGames">;
  /** Each page of results after the cursor, waiting for more at the end. No page is empty. */
  followResults: Watch<"listResults">;
  /** The same for events, but a page is empty if only the cursor has moved. Save that cursor too. */
  followEvents: Watch<"listEvents">;
  /** Ends the calls and watches that are under way, and the connection. */
  close(): void;
};

export function createReferee(connection: Connection, disconnect = () => {}): Referee {
  const call =
    (method: DescMethod) =>
    async (request: Record<string, unknown>, options: CallOptions = {}) => {
      const [signal, unlink] = connection.link(options.signal);
      try {
        const own = copy(method.input, request);
        return withJson(
          method.output,
          await unary(connection, method, own, { ...options, signal }),
        );
      } finally {
        unlink();
      }
    };
  const watch =
    <Input extends Message, Output extends Message>(
      method: DescMethod,
      start: (
        connection: Connection,
        request: Input,
        options: WatchOptions,
      ) => AsyncIterable<Output>,
    ) =>
    (request: Record<string, unknown>, options: WatchOptions = {}) => {
      const messages = start(connection, copy(method.input, request) as Input, options);
      return (async function* () {
        for await (const message of messages) yield withJson(method.output, message);
      })();
    };
  const calls = GameService.methods.map((method) => [method.localName, call(method)]);
  const { method } = GameService;
  return {
    ...(Object.fromEntries(calls) as Referee),
    watchGame: watch(method.watchGame, watchGame),
    watchGames: watch(method.watchGames, watchGames),
    followResults: watch(method.listResults, followResults),
    followEvents: watch(method.listEvents, followEvents),
    close() {
      connection.close();
      disconnect();
    },
  };
}
