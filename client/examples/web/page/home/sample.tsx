import { Piece } from "../game/piece.tsx";

const SAMPLES: Record<string, string> = {
  "tic-tac-toe": "X.O .XO ..X",
  "connect-four": ".... ..X. .XO. XOOX",
  gomoku: "X.... .XO.. .OXO. ..OX. ....X",
  misere: "XO. .X. O..",
  ultimate: "X...O. .O.... ..XX.. O....X .X.O.. ...X.O",
  renju: "..O.. ..X.. .X.XO ..X.. O....",
};

/** A small picture of a kind of game. */
export function Sample({ kind }: { kind: string }) {
  const rows = SAMPLES[kind]?.split(" ") ?? [];
  return (
    <span class={`board sample ${kind}`} style={{ "--cols": rows.length }} aria-hidden="true">
      {[...rows.join("")].map((mark, index) => (
        <span key={index} class="cell">
          <Piece mark={mark} />
        </span>
      ))}
    </span>
  );
}
