import { render } from "preact";
import { GamePage } from "./game/game-page.tsx";
import { HomePage } from "./home/home-page.tsx";

// The addresses are /, /play/GAME, /play/GAME?invitation=SECRET and /watch/GAME.
const [, section, gameId] = location.pathname.split("/");
const invitation = new URLSearchParams(location.search).get("invitation") ?? "";

render(
  gameId ? (
    <GamePage gameId={gameId} spectate={section === "watch"} invitation={invitation} />
  ) : (
    <HomePage />
  ),
  document.querySelector("main") ?? document.body,
);
