// What the site offers. The page shows these lists, and the backend takes the settings from them.

import { create, type MessageInitShape } from "@bufbuild/protobuf";
import {
  BotLevel,
  type Clock,
  type ClockSchema,
  Preset,
  type Rules,
  RulesSchema,
  Variant,
} from "@tictactoe/client";

export interface Kind {
  id: string;
  title: string;
  goal: string;
  rules: Rules;
}

export const KINDS: Kind[] = [
  {
    id: "tic-tac-toe",
    title: "Tic-tac-toe",
    goal: "Three in a row wins.",
    rules: create(RulesSchema, { preset: Preset.TIC_TAC_TOE }),
  },
  {
    id: "connect-four",
    title: "Connect Four",
    goal: "Drop four in a row.",
    rules: create(RulesSchema, { preset: Preset.CONNECT_FOUR }),
  },
  {
    id: "gomoku",
    title: "Gomoku",
    goal: "Five in a row wins.",
    rules: create(RulesSchema, { preset: Preset.GOMOKU }),
  },
  {
    id: "misere",
    title: "Misère",
    goal: "Tic-tac-toe in reverse: whoever makes three in a row loses.",
    rules: create(RulesSchema, { variant: Variant.MISERE }),
  },
  {
    id: "ultimate",
    title: "Ultimate",
    goal: "Win three boards in a row. Each move picks the next board.",
    rules: create(RulesSchema, { variant: Variant.ULTIMATE }),
  },
  {
    id: "renju",
    title: "Renju",
    goal: "Five in a row wins, but black (X) may not make six, two fours or two open threes.",
    rules: create(RulesSchema, { variant: Variant.RENJU }),
  },
];

export function kindOf(rules: Rules | undefined): Kind | undefined {
  return KINDS.find((kind) =>
    rules?.variant ? kind.rules.variant === rules.variant : kind.rules.preset === rules?.preset,
  );
}

export interface Pace {
  id: string;
  title: string;
  clock?: MessageInitShape<typeof ClockSchema>;
}

// `firstMove` calls a game off, with no loser, when somebody never turns up.
const clock = (total: bigint, increment: bigint) => ({
  total: { seconds: total },
  increment: { seconds: increment },
  firstMove: { seconds: 120n },
});

export const PACES: Pace[] = [
  { id: "rapid", title: "5 min + 3 s", clock: clock(300n, 3n) },
  { id: "blitz", title: "1 min + 2 s", clock: clock(60n, 2n) },
  { id: "untimed", title: "No clock" },
];

export function paceOf(clock: Clock | undefined): Pace | undefined {
  return PACES.find((pace) => pace.clock?.total?.seconds === clock?.total?.seconds);
}

export const BOTS = [
  { id: "bot-easy", title: "Easy", level: BotLevel.EASY },
  { id: "bot-medium", title: "Medium", level: BotLevel.MEDIUM },
  { id: "bot-best", title: "Best", level: BotLevel.BEST },
];
