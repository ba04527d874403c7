// Between the two halves of a double tap a bot can answer, a button can turn into another, and a
// new page can load. So the second half is known by its time and place, not by what it hits. It
// does nothing, except on a control that asks for it with `data-tap-again`.

const SOON_MS = 500;
const NEAR_PX = 24;

function dropSecondTap(click: MouseEvent) {
  const control = click.target instanceof Element && click.target.closest("a, button");
  // A click that comes from the keyboard has no `detail`.
  if (!control || !click.detail) return;
  // A click's `timeStamp` counts from the page's start, and a busy page hears of it late.
  const tap = { x: click.x, y: click.y, time: Date.now() - (performance.now() - click.timeStamp) };
  const last: typeof tap | null = JSON.parse(sessionStorage.getItem("tap") ?? "null");
  sessionStorage.setItem("tap", JSON.stringify(tap));
  if (!last || control.matches("[data-tap-again=true]")) return;
  const distance = Math.hypot(tap.x - last.x, tap.y - last.y);
  if (Math.abs(tap.time - last.time) < SOON_MS && distance < NEAR_PX) {
    click.preventDefault();
    click.stopPropagation();
  }
}

export function ignoreDoubleTaps() {
  addEventListener("click", dropSecondTap, { capture: true });
  // A key that is held down is one gesture too.
  addEventListener("keydown", (key) => key.repeat && key.key === "Enter" && key.preventDefault());
}
