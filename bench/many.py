"""Following many games: the feed of results, lists, WatchGames and quick match."""

import argparse
import contextlib
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any

from bench import programs
from bench.api import Api
from bench.distance import away
from bench.programs import Figures, Running, load, server
from bench.report import alternate, of, ratio, row, spread

PAGES: dict[str, tuple[str, dict[str, Any]]] = {
    "results": ("ListResults", {}),
    "results with a rare label": ("ListResults", {"label": "rare"}),
    "events": ("ListEvents", {"page_size": 50}),
    "newest games": ("ListGames", {"newest_first": True}),
    "newest games with a rare label": ("ListGames", {"newest_first": True, "label": "rare"}),
    "a player's turns": ("ListGames", {"next_player_id": "X"}),
}


@contextlib.contextmanager
def served(
    kind: str, *flags: str, program: str = programs.SERVER
) -> Iterator[tuple[Running, Running | None]]:
    """A server on a new store, and its database if that is a process."""
    with contextlib.ExitStack() as stack:
        database = stack.enter_context(programs.postgres()) if kind == "PostgreSQL" else None
        store = database.address if database else stack.enter_context(programs.sqlite())
        yield stack.enter_context(server(store, *flags, program=program)), database


def cpu_of(database: Running | None) -> float:
    return programs.cpu_of_children(database) if database else 0


def moves(ours: Running, database: Running | None, prefix: str, **flags: object) -> Figures:
    """Plays games that exist. "total" is a move's CPU in the server and the database."""
    before = cpu_of(database)
    result = load(ours, prefix=prefix, lanes=256, **flags)
    return result | {"total": result["us"] + 1e6 * (cpu_of(database) - before) / result["accepted"]}


def result_delay(_options: argparse.Namespace) -> None:
    with (
        programs.cluster() as (database, a, b),
        programs.transaction(
            database, "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ; SELECT pg_current_xact_id()"
        ),
    ):
        load(b, workload="create", games=200_000, lanes=256)
        load(b, workload="end", games=200_000, lanes=16)
        reader, player = Api(a), Api(b)
        cursor = reader.call("ListResults", label="heard").next_cursor
        delays = []
        for game in range(80):
            player.call("CreateGame", game_id=f"h{game}", label="heard")
            page = reader.start("ListResults", label="heard", cursor=cursor, wait="10s")
            time.sleep(0.01 + game / 2000)
            player.call("EndGame", game_id=f"h{game}", draw=True)
            (result,) = page.result().games
            delays.append((time.time_ns() - result.update_time.ToNanoseconds()) / 1e6)
            cursor = page.result().next_cursor
    row(
        "From a result to a reader on another server, beside a snapshot 100,000 results old",
        spread(delays, " ms"),
    )


def pages(options: argparse.Namespace) -> None:
    def fill(ours: Running, games: int) -> None:
        api = Api(ours)
        for part in range(50):
            for workload in ("create", "end"):
                load(
                    ours,
                    workload=workload,
                    games=games // 50,
                    prefix=f"p{part}-",
                    label="usual",
                    lanes=1000,
                )
            api.call("CreateGame", game_id=f"rare{part}", label="rare")
            api.call("EndGame", game_id=f"rare{part}", draw=True)

    def cost(ours: Running, database: Running | None, _prefix: str) -> Figures:
        api = Api(ours)
        figures = {}
        for name, (method, fields) in PAGES.items():
            before = ours.cpu() + cpu_of(database)
            for _ in range(200):
                page = api.call(method, **fields)
                assert len(page.events if method == "ListEvents" else page.games) == 50
            figures[name] = 1e6 * (ours.cpu() + cpu_of(database) - before) / 200
        return figures

    for kind in ("SQLite", "PostgreSQL"):
        with served(kind) as many, served(kind) as few:
            fill(many[0], 1_000_000)
            fill(few[0], 1000)
            if many[1]:  # Or the database's own chores would be counted.
                programs.sql(many[1], "VACUUM ANALYZE")
                programs.sql(many[1], "CHECKPOINT")
            large, small = alternate(
                options.rounds, {"many": partial(cost, *many), "few": partial(cost, *few)}
            ).values()
        for name in PAGES:
            row(
                f"{kind}, a page of {name}: CPU among a million games; ÷ among a thousand",
                f"{of(large, name, ' µs')}; {ratio(large, small, name)}",
            )


def feed_cost(options: argparse.Namespace) -> None:
    """Every game has a label, and is final with its ninth move."""

    def play(
        ours: Running, database: Running | None, prefix: str, *, read: bool = False
    ) -> Figures:
        load(
            ours, workload="create", games=4096, prefix=prefix, label=prefix, undo=False, lanes=256
        )

        def follow() -> None:
            api, cursor, seen = Api(ours), "", 0
            while seen < 4096:
                page = api.call(
                    "ListResults", label=prefix, cursor=cursor, page_size=200, wait="10s"
                )
                cursor, seen = page.next_cursor, seen + len(page.games)

        with ThreadPoolExecutor() as background:
            before = cpu_of(database)
            reader = background.submit(follow if read else int)
            result = load(ours, games=4096, prefix=prefix, lanes=256)
            reader.result()
        return result | {"database": cpu_of(database) - before}

    for kind in ("SQLite", "PostgreSQL"):
        with served(kind) as followed, served(kind) as alone:
            read, unread = alternate(
                options.rounds,
                {"read": partial(play, *followed, read=True), "unread": partial(play, *alone)},
            ).values()
        for place, key in (("server", "us"), ("database", "database"))[: 2 if alone[1] else 1]:
            row(
                f"{kind}, a move's CPU in the {place} with a feed reader ÷ without",
                ratio(read, unread, key),
            )


def quick_match(options: argparse.Namespace) -> None:
    """One pool, with the database 2 ms away. Meanwhile others make 200 moves a second."""

    def rush(servers: list[Running], workload: str, prefix: str) -> Figures:
        prefix += f"{len(servers)}-"
        load(*servers, workload="create", games=16, prefix=f"{prefix}m")
        with ThreadPoolExecutor() as background:
            moves = background.submit(
                load, *servers, games=16, prefix=f"{prefix}m", lanes=16, rate=200
            )
            result = load(*servers, workload=workload, games=6000, prefix=prefix, label="pool")
            return result | {"move": moves.result()["p50"]}

    with (
        programs.postgres() as database,
        away(database, 0.002) as url,
        server(url) as a,
        server(url) as b,
    ):
        for servers in ([a], [b, a]):
            quick, create = alternate(
                options.rounds,
                {kind: partial(rush, servers, kind) for kind in ("quick", "create")},
            ).values()
            row(
                f"Quick match on {len(servers)}: players a second; ÷ `CreateGame`'s rate; "
                "a move's latency beside it ÷ beside `CreateGame`",
                f"{of(quick, 'rate')}; {ratio(quick, create, 'rate')}; "
                f"{ratio(quick, create, 'move')}",
            )
