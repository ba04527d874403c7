import { render } from "preact";
import { ignoreDoubleTaps } from "./double-tap.ts";
import { GamePage } from "./game/game-page.tsx";
import { HomePage } from "./home/home-page.tsx";
import { LivePage } from "./live-page.tsx";

// The addresses are /, /live, /play/GAME, /play/GAME?invitation=SECRET and /watch/GAME.
const [, section, gameId] = location.pathname.split("/");
const invitation = new URLSearchParams(location.search).get("invitation") ?? "";

ignoreDoubleTaps();
render(
  gameId ? (
    <GamePage gameId={gameId} spectate={section === "watch"} invitation={invitation} />
  ) : section === "live" ? (
    <LivePage />
  ) : (
    <HomePage />
  ),
  document.querySelector("main") ?? document.body,
);
