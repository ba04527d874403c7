"""What a move costs the server: against the floor, the peers and the stores."""

import argparse
import contextlib
import re
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from bench import programs
from bench.programs import Figures, Running, load, play, running, server
from bench.report import alternate, of, plot, ratio, row


def play_on_peer(name: str, peer: Running, _prefix: str) -> Figures:
    command = ["node", "bench/peers/load.js", name, peer.address, str(peer.pid), "1280"]
    return programs.with_rates(programs.figures(*command))


def cost(options: argparse.Namespace) -> None:
    with contextlib.ExitStack() as stack:
        ours = stack.enter_context(server())
        callback = stack.enter_context(running(programs.FLOOR))
        queue = stack.enter_context(running(programs.FLOOR, "--completion_queue"))
        mute = stack.enter_context(running(programs.FLOOR, "--empty_replies"))
        bgio, colyseus = (
            stack.enter_context(
                running("node", "bench/peers/server.js", name, str(programs.free_port()))
            )
            for name in ("boardgame.io", "colyseus")
        )
        costs = alternate(
            options.rounds,
            {
                "bare gRPC, completion queue": lambda p: play(
                    queue, games=3200, prefix=p, floor=True
                ),
                "bare gRPC, callback": lambda p: play(callback, games=3200, prefix=p, floor=True),
                "bare gRPC, callback, empty replies": lambda p: play(
                    mute, games=3200, prefix=p, floor=True
                ),
                "tictactoe Move": lambda p: play(ours, games=3200, prefix=p),
                "boardgame.io": partial(play_on_peer, "boardgame.io", bgio),
                "tictactoe BatchMove": lambda p: play(
                    ours, games=3200, prefix=p, workload="batch", lanes=1
                ),
                "Colyseus, no state sync": partial(play_on_peer, "colyseus", colyseus),
            },
        )
        paced = alternate(
            options.rounds,
            {
                "bare gRPC, callback": lambda p: play(
                    callback, games=640, prefix="p" + p, rate=4000, floor=True
                ),
                "tictactoe Move": lambda p: play(ours, games=640, prefix="p" + p, rate=4000),
            },
        )
    for name, runs in costs.items():
        row(f"{name}: CPU a move; moves a second", f"{of(runs, 'us', ' µs')}; {of(runs, 'rate')}")
    bare_queue, bare, empty, move, boardgame, batch, stripped = costs.values()
    row("`Move` ÷ bare callback server", ratio(move, bare, "us"))
    row("`Move` ÷ bare callback server with empty replies", ratio(move, empty, "us"))
    row("`Move` ÷ bare completion-queue server", ratio(move, bare_queue, "us"))
    row("boardgame.io ÷ `Move`", ratio(boardgame, move, "us"))
    row("Bare callback call ÷ `BatchMove` move", ratio(bare, batch, "us"))
    row("Bare completion-queue call ÷ `BatchMove` move", ratio(bare_queue, batch, "us"))
    row("Colyseus ÷ `BatchMove`", ratio(stripped, batch, "us"))
    for name, runs in paced.items():
        row(
            f"{name} at 4,000 a second: p50; p99",
            f"{of(runs, 'p50', ' µs')}; {of(runs, 'p99', ' µs')}",
        )
    if options.plot:
        Path(options.plot).write_text(plot(costs))


def sqlite(options: argparse.Namespace) -> None:
    with programs.sqlite() as store, server(store) as durable, server() as memory:
        on_disk, in_memory = alternate(
            options.rounds,
            {
                "sqlite": lambda p: play(durable, games=3072, prefix=p, lanes=256),
                "memory": lambda p: play(memory, games=3072, prefix=p, lanes=256),
            },
        ).values()
    row(
        "SQLite, 256 games: CPU a move; moves a second",
        f"{of(on_disk, 'us', ' µs')}; {of(on_disk, 'rate')}",
    )
    row("SQLite ÷ memory store, throughput", ratio(on_disk, in_memory, "rate"))


def pgbench(url: str, _prefix: str) -> Figures:
    """The better rate of two numbers of connections."""
    script = """\\set game random(1, 100000)
        BEGIN;
        INSERT INTO log (game, record) VALUES (:game, repeat('x', 56));
        UPDATE heads SET version = version + 1 WHERE game = :game;
        COMMIT;"""
    reports = (
        programs.output(
            "pgbench", "-n", "-Mprepared", f"-c{clients}", "-j2", "-T2", "-f-", url, stdin=script
        )
        for clients in (16, 64)
    )
    return {"rate": max(float(re.findall(r"tps = ([\d.]+)", report)[0]) for report in reports)}


def postgres(options: argparse.Namespace) -> None:
    with programs.cluster() as (database, a, b):
        programs.output(
            "psql", "-Xq", database.address,
            stdin="CREATE TABLE log (id bigserial PRIMARY KEY, game int, record text);"
            "CREATE TABLE heads (game int PRIMARY KEY, version int);"
            "INSERT INTO heads SELECT generate_series(1, 100000), 1; ANALYZE heads;",
        )  # fmt: skip

        def play_on_both(prefix: str, *, hop: bool) -> Figures:
            load(a, b, workload="create", games=2048, prefix=prefix, lanes=256)
            before = programs.cpu_of_children(database)
            result = load(a, b, games=2048, prefix=prefix, lanes=256, hop=hop)
            spent = programs.cpu_of_children(database) - before
            return result | {"database": 1e6 * spent / result["accepted"]}

        runs = alternate(
            options.rounds,
            {
                "each game on one server": partial(play_on_both, hop=False),
                "each move on the other server": partial(play_on_both, hop=True),
                "pgbench": partial(pgbench, database.address),
            },
        )
    bare = runs.pop("pgbench")
    row("pgbench: transactions a second", of(bare, "rate"))
    for name, ours in runs.items():
        row(
            f"PostgreSQL, {name}: CPU a move in servers; in database; moves a second",
            f"{of(ours, 'us', ' µs')}; {of(ours, 'database', ' µs')}; {of(ours, 'rate')}",
        )
        row(f"PostgreSQL, {name} ÷ pgbench", ratio(ours, bare, "rate"))


def isolation(options: argparse.Namespace) -> None:
    with programs.sqlite() as store, server(store) as ours, ThreadPoolExecutor() as background:

        def beside_hammer(prefix: str, *, games: int) -> Figures:
            load(ours, workload="create", games=games, prefix="h" + prefix)
            load(ours, workload="create", games=1000, prefix=prefix)
            hammer = background.submit(
                load,
                ours,
                workload="hammer",
                games=games,
                prefix="h" + prefix,
                calls=7500,
                rate=2500,
            )
            others = load(ours, games=1000, lanes=1000, moves=6, prefix=prefix, rate=2000)
            hammer.result()
            return others

        hot, even = alternate(
            options.rounds,
            {"hot": partial(beside_hammer, games=1), "even": partial(beside_hammer, games=64)},
        ).values()
    row("Others' p99 beside one hammered game ÷ beside 64", ratio(hot, even, "p99"))
