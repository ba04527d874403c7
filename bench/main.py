"""Runs the benchmarks and prints a Markdown table; docs/performance.md has the method."""

import argparse
import random

from bench import bots, engines, events, gomocup, many, postgres, scale, service, strain, tokens
from bench.interfaces import calls, command
from bench.programs import SERVER
from bench.report import row

PARTS = {
    part.__name__: part
    for part in (
        service.cost,
        service.postgres,
        postgres.slow_moves,
        postgres.quiet_watches,
        postgres.locked_row,
        many.result_delay,
        many.pages,
        many.feed_cost,
        many.quick_match,
        events.event_cost,
        events.event_delay,
        events.histories,
        tokens.token_cost,
        tokens.followers,
        tokens.idle_writes,
        calls.cpp,
        calls.python,
        calls.asyncio,
        calls.node,
        calls.browser,
        calls.gateway,
        command.ttt,
        scale.loaded,
        scale.million,
        scale.scattered,
        scale.lists,
        scale.limits,
        strain.overload,
        strain.heavy_lists,
        strain.stalled_watchers,
        strain.deadlines,
        bots.crowd,
        bots.neighbours,
        engines.engine,
        engines.solver,
        engines.ultimate,
        gomocup.gomoku,
    )
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="bench/run", description=__doc__)
    parser.add_argument("parts", nargs="*", help="by default, all: " + ", ".join(PARTS))
    parser.add_argument("--rounds", type=int, default=5, help="runs of each side")
    parser.add_argument(
        "--seed",
        type=int,
        default=random.randrange(10**6),
        help="for the games that the interfaces play",
    )
    parser.add_argument("--feature", help="times the interfaces on only this one, such as move")
    parser.add_argument("--plot", metavar="FILE", help="write the plot there, as SVG")
    parser.add_argument(
        "--baseline",
        metavar="PROGRAM",
        default=SERVER,
        help="a server for event_cost to compare with",
    )
    parser.add_argument("--pons-sets", metavar="FOLDER", help="holds Test_L3_R1 and the rest")
    for kind in ("engine", "solver"):
        parser.add_argument(
            f"--{kind}-peer",
            metavar="PROGRAM",
            action="append",
            default=[],
            help=f"is called and answers as bench/{kind}.cc does",
        )
    parser.add_argument(
        "--gomoku-peer",
        metavar="COMMAND",
        action="append",
        default=[],
        help="an engine that speaks the Gomocup protocol",
    )
    parser.add_argument(
        "--openings", metavar="FILE", help="for gomoku: a line of row,col moves for each"
    )
    parser.add_argument(
        "--move-ms", type=int, default=100, help="time for a move of gomoku or ultimate"
    )
    parser.add_argument(
        "--peer-nodes", type=int, default=0, help="limits a gomoku peer by INFO max_node instead"
    )
    options = parser.parse_args()
    if options.gomoku_peer and not options.openings:
        parser.error("--gomoku-peer needs --openings")
    if unknown := set(options.parts) - set(PARTS):
        parser.error(f"there is no part {min(unknown)}")
    row("Measure", "Result")
    row("---", "---")
    row("Seed", str(options.seed))
    for name in options.parts or PARTS:
        PARTS[name](options)


if __name__ == "__main__":
    main()
