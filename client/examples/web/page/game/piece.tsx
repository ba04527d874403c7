/** A mark, drawn. The style sheet makes it a disc or a stone where the game has those. */
export function Piece({ mark }: { mark: string }) {
  if (mark !== "X" && mark !== "O") return null;
  return (
    <svg class={`piece ${mark}`} viewBox="0 0 100 100" aria-hidden="true">
      <circle cx="50" cy="50" r="25" />
      {mark === "X" && <path d="M27 27l46 46M73 27L27 73" />}
    </svg>
  );
}
