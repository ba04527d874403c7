"""The calls with which each feature is timed, at a small size and at ten times that size."""

import math
import random
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from bench.api import Api

Request = dict[str, Any]
SCALES = (1, 10)


@dataclass(frozen=True)
class Plan:
    """What a driver is to do, which it reads as one line of JSON.

    It makes the calls, `lanes` at a time if it can, and answers with a line of JSON that has its
    "cpu" in seconds. A plain stub adds a request id to each write, as the libraries do.
    """

    method: str
    requests: list[Request]
    writes: bool = False
    messages: int = 0  # How many to read from each stream. 0 means that the call is unary.
    lanes: int = 8


def square(cells: int) -> Request:
    """Rules under which random moves almost never end a game."""
    side = math.isqrt(cells - 1) + 1
    return {"rows": side, "win_length": side}


def random_moves(dice: random.Random, game_id: str, rules: Request, count: int) -> list[Request]:
    side = rules["rows"]
    return [
        {"game_id": game_id, "player_id": "XO"[turn % 2], "row": cell // side, "col": cell % side}
        for turn, cell in enumerate(dice.sample(range(side * side), count))
    ]


class Scene:
    """A server with games to read, and the plans for it. Every write goes to new games."""

    def __init__(self, api: Api, dice: random.Random) -> None:
        self._api, self._dice = api, dice
        self._names = (f"game-{number}" for number in range(10**9))
        for scale in SCALES:
            game_id = f"long-{scale}"
            api.call("CreateGame", game_id=game_id, rules=square(1024))
            api.call("BatchMove", moves=random_moves(dice, game_id, square(1024), 100 * scale - 1))
            api.create((f"open-{scale}-{n}" for n in range(100 * scale)), label=f"open-{scale}")
        ended = self._new_games(200, square(100))
        for game_id in ended:
            api.call("BatchMove", moves=random_moves(dice, game_id, square(100), 20))
            api.call("EndGame", game_id=game_id, draw=True)

    def features(self) -> Iterator[tuple[str, str, Callable[[int, float], Plan]]]:
        """Each feature's name, what grows with the scale, and what makes its plan.

        That is given the scale, and the share of the usual number of calls to make.
        """
        yield "create", "100 cells", self._create
        yield "move", "100 cells", self._move
        yield "quick match", "100 cells", self._quick_match
        yield "token", "100 events", self._token
        yield "analysis", "10 moves", self._analysis
        yield "batch", "100 moves", self._batch
        yield "history", "100 events", self._history
        yield "list", "20 games", self._page("ListGames", 20)
        yield "results", "20 games", self._page("ListResults", 20)
        yield "events", "100 events", self._page("ListEvents", 100)
        yield "watch a game", "100 events", self._watch_game
        yield "watch games", "100 games", self._watch_games

    def _new_games(self, count: int, rules: Request) -> list[str]:
        game_ids = [next(self._names) for _ in range(count)]
        self._api.create(game_ids, rules=rules)
        return game_ids

    def _turns(self, games: int, rules: Request, turns: int) -> list[Request]:
        """The first move of each of some new games, then the second of each, and so on."""
        plays = [
            random_moves(self._dice, one, rules, turns) for one in self._new_games(games, rules)
        ]
        return [move for turn in zip(*plays, strict=True) for move in turn]

    def _create(self, scale: int, share: float) -> Plan:
        request = {
            "rules": square(100 * scale),
            "players": [{"player_id": "ann"}, {"player_id": "bob"}],
        }
        return Plan("CreateGame", [request] * int(1000 * share), writes=True, lanes=200)

    def _move(self, scale: int, share: float) -> Plan:
        moves = self._turns(200, square(100 * scale), int(8 * share))
        return Plan("Move", moves, writes=True, lanes=200)

    def _quick_match(self, scale: int, share: float) -> Plan:
        pool = {"label": next(self._names), "rules": square(100 * scale)}
        requests = [pool | {"player_id": f"p{number}"} for number in range(int(1000 * share))]
        return Plan("JoinOrCreateGame", requests, writes=True, lanes=200)

    def _token(self, scale: int, share: float) -> Plan:
        request = {"game_id": f"long-{scale}", "player_id": "X"}
        return Plan("GetSeatToken", [request] * int(1000 * share), lanes=200)

    def _analysis(self, scale: int, share: float) -> Plan:
        """The player to move can win at once, so that the search is not what is timed."""
        apart = [(row, col) for row in range(3, 32, 2) for col in range(0, 32, 2)]
        cells = [*self._dice.sample(apart, 10 * scale - 4), (0, 0), (0, 9), (0, 1), (0, 19)]
        request = {
            "rules": {"rows": 32, "win_length": 3},
            "moves": [{"row": row, "col": col} for row, col in cells],
        }
        return Plan("Analyze", [request] * int(300 * share), lanes=2)

    def _batch(self, scale: int, share: float) -> Plan:
        size = 100 * scale
        sets = range(max(1, int(10 * share) // scale))
        moves = [move for _ in sets for move in self._turns(size, square(100), 10)]
        batches = [{"moves": moves[first : first + size]} for first in range(0, len(moves), size)]
        return Plan("BatchMove", batches, writes=True, lanes=1)

    def _history(self, scale: int, share: float) -> Plan:
        request = {"game_id": f"long-{scale}", "include_events": True}
        return Plan("GetState", [request] * (int(300 * share) // scale))

    def _page(self, method: str, size: int) -> Callable[[int, float], Plan]:
        def plan(scale: int, share: float) -> Plan:
            return Plan(method, [{"page_size": size * scale}] * (int(200 * share) // scale))

        return plan

    def _watch_game(self, scale: int, share: float) -> Plan:
        request = {"game_id": f"long-{scale}", "after_version": 0}
        return Plan(
            "WatchGame", [request] * (int(40 * share) // scale), messages=100 * scale, lanes=4
        )

    def _watch_games(self, scale: int, share: float) -> Plan:
        request = {"label": f"open-{scale}"}
        return Plan(
            "WatchGames", [request] * (int(40 * share) // scale), messages=100 * scale, lanes=4
        )
