"""What the feed of events and games' histories cost."""

import argparse
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from bench import programs
from bench.api import Api
from bench.many import moves, served
from bench.programs import Figures, Running, load, server
from bench.report import alternate, number, of, ratio, row, spread
from bench.scale import cpu_ms, full_game

GAMES = 2048
MOVES = 9 * GAMES


def read(ours: Running, cursor: str, count: int) -> None:
    api = Api(ours)
    while count > 0:
        page = api.call("ListEvents", cursor=cursor, page_size=1000, wait="10s")
        cursor, count = page.next_cursor, count - len(page.events)


def play(ours: Running, database: Running | None, prefix: str, *, reader: str = "") -> Figures:
    """The reader is "beside" the moves, "after" them, or not there."""
    load(ours, workload="create", games=GAMES, prefix=prefix, lanes=256)
    cursor = Api(ours).call("ListEvents", from_now=True).next_cursor if reader else ""
    with ThreadPoolExecutor() as background:
        beside = background.submit(read, ours, cursor, MOVES if reader == "beside" else 0)
        result = moves(ours, database, prefix, games=GAMES)
        beside.result()
    if reader != "after":
        return result
    start = time.monotonic()
    read(ours, cursor, MOVES)
    return result | {"faster": result["seconds"] / (time.monotonic() - start)}


def event_cost(options: argparse.Namespace) -> None:
    for kind in ("SQLite", "PostgreSQL"):
        with served(kind) as ours, served(kind, program=options.baseline) as other:
            alone, followed, baseline = alternate(
                options.rounds,
                {
                    "alone": partial(play, *ours, reader="after"),
                    "followed": partial(play, *ours, reader="beside"),
                    "baseline": partial(play, *other),
                },
            ).values()
        row(f"{kind}, a move's CPU ÷ the baseline's", ratio(alone, baseline, "total"))
        row(f"{kind}, the same with a reader of every event", ratio(followed, baseline, "total"))
        row(f"{kind}, a move's CPU with that reader ÷ without", ratio(followed, alone, "total"))
        row(f"{kind}, a reader's rate when it is behind ÷ that of moves", of(alone, "faster", "×"))


def event_delay(_options: argparse.Namespace) -> None:
    with programs.cluster() as (_, a, b):
        reader, player = Api(a), Api(b)
        player.call("CreateGame", game_id="heard", rules={"rows": 10})
        cursor = reader.call("ListEvents", from_now=True).next_cursor
        delays = []
        for move in range(80):
            page = reader.start("ListEvents", cursor=cursor, wait="10s")
            time.sleep(0.01 + move / 2000)
            player.call(
                "Move", game_id="heard", player_id="XO"[move % 2], row=move // 10, col=move % 10
            )
            (entry,) = page.result().events
            delays.append((time.time_ns() - entry.event.time.ToNanoseconds()) / 1e6)
            cursor = page.result().next_cursor
    row("From a move to a reader of events on another server", spread(delays, " ms"))


def histories(_options: argparse.Namespace) -> None:
    """The many games have 84 moves each, and are not in the server's cache."""
    games = [f"g{game}" for game in range(5000)]
    with programs.sqlite() as store:
        with server(store) as ours:
            api = Api(ours)
            api.create(games, rules={"rows": 10})
            for move in range(84):
                turn = {"player_id": "XO"[move % 2], "row": move // 10, "col": move % 10}
                for first in range(0, len(games), 1000):
                    batch = [turn | {"game_id": one} for one in games[first : first + 1000]]
                    api.call("BatchMove", moves=batch)
        with server(store) as ours:
            api, before = Api(ours), ours.cpu()
            for game_id in games:
                assert len(api.call("GetState", game_id=game_id, include_events=True).events) == 85
            row("CPU to read 5,000 games with their events", f"{number(ours.cpu() - before)} s")
    with server() as ours:
        for side in (32, 100):
            ours.ttt("import", "-", f"--id=g{side}", stdin=full_game(side))
            history = partial(Api(ours).call, "GetState", game_id=f"g{side}", include_events=True)
            micros = 1e3 * cpu_ms(ours, history, times=50) / side**2
            row(
                f"CPU for each event in a full {side}×{side} game's history", f"{number(micros)} µs"
            )
