"""How costs grow: with the number of games and with their size."""

import argparse
import itertools
import random
import time
from collections.abc import Callable
from functools import partial

from bench import programs
from bench.programs import Figures, Running, load, play, server
from bench.report import alternate, number, of, ratio, row, spread

MILLION = 1_000_000


def cpu_ms(ours: Running, work: Callable[[], object], times: int = 1) -> float:
    before = ours.cpu()
    for _ in range(times):
        work()
    return 1e3 * (ours.cpu() - before) / times


def million(options: argparse.Namespace) -> None:
    def fill(ours: Running, games: int) -> float:
        before = ours.memory()
        play(ours, games=games, prefix="g", workload="batch", moves=4, lanes=4)
        return (ours.memory() - before) / games

    def fifth_move(ours: Running, games: int, move: int) -> Figures:
        return load(ours, workload="scatter", games=games, moves=move, calls=10_000, lanes=50)

    with server() as few, server() as many:
        row("Memory a game, four moves in, at 10,000 games", f"{number(fill(few, 10_000))} B")
        row("Memory a game, four moves in, at a million", f"{number(fill(many, MILLION))} B")
        moves = range(4, 4 + min(options.rounds, 5))
        runs = [(fifth_move(many, MILLION, move), fifth_move(few, 10_000, move)) for move in moves]
    large, small = zip(*runs, strict=True)
    row("CPU a move among a million games", of(large, "us", " µs"))
    row("CPU a move among a million ÷ among 10,000", ratio(large, small, "us"))


def scattered(options: argparse.Namespace) -> None:
    """Each scattered move is to a game that is not loaded, and that no earlier one touched."""
    calls = 12_800
    skips = itertools.count(0, calls)

    def scatter(ours: Running, _prefix: str) -> Figures:
        return load(ours, workload="scatter", games=MILLION, moves=1, calls=calls, skip=next(skips))

    def quick(ours: Running, prefix: str) -> Figures:
        return play(ours, games=1408, prefix=prefix)

    with programs.sqlite() as many, programs.sqlite() as few:
        with server(many) as ours:
            play(ours, games=MILLION, prefix="g", workload="batch", moves=1, lanes=10)
        with server(many) as large, server(few) as small:
            far, near = alternate(
                options.rounds, {"far": partial(scatter, large), "near": partial(quick, small)}
            ).values()
    row(
        "A move scattered over a million games on SQLite: CPU; ÷ a move in a quick game",
        f"{of(far, 'us', ' µs')}; {ratio(far, near, 'us')}",
    )


def loaded(options: argparse.Namespace) -> None:
    """What a game costs in the registry: a server that keeps all, less one that keeps none."""
    games = 60_000

    def memory(moves: int, kept: int) -> int:
        with server("memory", f"--max_loaded_games={kept}") as ours:
            play(ours, games=games, prefix="g", workload="batch", moves=moves, lanes=4)
            return ours.memory()

    for name, moves in (("four moves in", 4), ("finished", 9)):
        sizes = [(memory(moves, MILLION) - memory(moves, 0)) / games for _ in range(options.rounds)]
        row(f"A loaded 3×3 game, {name}", spread(sizes, " B"))


def lists(options: argparse.Namespace) -> None:
    def start_and_page(store: str, _prefix: str) -> Figures:
        start = time.monotonic()
        with server(store) as ours:
            started = 1e3 * (time.monotonic() - start)
            return load(ours, workload="list", calls=1000, lanes=1) | {"started": started}

    with programs.sqlite() as few, programs.sqlite() as many:
        stores = {1000: few, MILLION: many}
        for games, store in stores.items():
            with server(store) as ours:
                load(ours, workload="create", games=games, lanes=1000)
        sides = {f"{games:,}": partial(start_and_page, store) for games, store in stores.items()}
        for name, runs in alternate(options.rounds, sides).items():
            row(
                f"SQLite with {name} games: start-up; CPU a page of 50",
                f"{of(runs, 'started', ' ms')}; {of(runs, 'us', ' µs')}",
            )


def full_game(side: int) -> str:
    """A file for `ttt import`. At random, nobody fills a whole line."""
    cells = [f"{row},{col}" for row in range(side) for col in range(side)]
    random.Random(1).shuffle(cells)
    return f"rules: rows={side}\n" + "\n".join(cells)


def limits(_options: argparse.Namespace) -> None:
    def of_game(side: int) -> list[float]:
        with programs.sqlite() as store:
            with server(store) as ours:
                ours.ttt("import", "-", "--id=g0", stdin=full_game(side))
            with server(store, "--max_loaded_games=0") as ours:
                loading = load(ours, workload="flood", moves=1, calls=200, lanes=1)["us"] / 1e3
            with server(store) as ours:
                replaying = (
                    load(ours, workload="flood", moves=side * side, calls=200, lanes=1)["us"] / 1e3
                )
                return [
                    loading,
                    replaying,
                    cpu_ms(ours, lambda: ours.ttt("watch", "g0", "--after=0", "--json")),
                ]

    for side in (32, 100):
        row(
            f"A full {side}×{side} game: CPU to load; to replay; to watch from the start",
            "; ".join(f"{number(ms)} ms" for ms in of_game(side)),
        )
