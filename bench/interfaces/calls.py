"""What each library costs beside a plain stub, and what the gateway costs beside the server."""

import argparse
import contextlib
import dataclasses
import json
import os
import random
import statistics
import subprocess
from collections.abc import Callable, Iterator
from functools import partial

from bench import programs
from bench.api import Api
from bench.interfaces.features import SCALES, Plan, Scene
from bench.programs import Figures, Running
from bench.report import Samples, alternate, number, ratio, row

HERE = "bench/interfaces"
Driver = Callable[[Plan], Figures]


@contextlib.contextmanager
def driver(*command: str) -> Iterator[Driver]:
    """A program that carries out plans. It stays for all of them, so that it is warm."""
    with subprocess.Popen(
        command,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
        env=os.environ | {"PYTHONPATH": "client/python/src"},
    ) as process:

        def run(plan: Plan) -> Figures:
            assert process.stdin and process.stdout
            print(json.dumps(vars(plan)), file=process.stdin, flush=True)
            return {"us": 1e6 * json.loads(process.stdout.readline())["cpu"] / len(plan.requests)}

        yield run


@contextlib.contextmanager
def pair(*command: str) -> Iterator[tuple[Driver, Driver]]:
    with driver(*command, "library") as library, driver(*command, "stub") as stub:
        yield library, stub


def compare(name: str, options: argparse.Namespace, share: float, *command: str) -> None:
    """The command is given the server's address. `share` scales the number of calls."""

    def rounds(drivers: tuple[Driver, Driver], plan: Callable[[], Plan]) -> list[Samples]:
        sides = {str(side): lambda _, run=run: run(plan()) for side, run in enumerate(drivers)}
        return list(alternate(options.rounds, sides).values())

    with programs.server() as ours, pair(*command, ours.address) as drivers:
        for feature, size, plan in Scene(Api(ours), random.Random(options.seed)).features():
            if options.feature in (None, feature):
                runs = [rounds(drivers, partial(plan, scale, share)) for scale in SCALES]
                report(f"{name}, {feature}", size, runs)


def report(name: str, size: str, runs: list[list[Samples]]) -> None:
    def cell(top: Samples, bottom: Samples) -> str:
        micros = statistics.median(one["us"] for one in top)
        return f"{ratio(top, bottom, 'us')} at {number(micros)} µs"

    row(f"{name}, at {size} and ten times as many", "; ".join(cell(*run) for run in runs))


def cpp(options: argparse.Namespace) -> None:
    compare("C++ ÷ its blocking stub", options, 1, "bazel-bin/bench/interfaces/cpp_driver")


def python(options: argparse.Namespace) -> None:
    compare("`Client` ÷ grpcio", options, 1, "python", f"{HERE}/python_driver.py", "blocking")


def asyncio(options: argparse.Namespace) -> None:
    compare("`AsyncClient` ÷ grpc.aio", options, 3, "python", f"{HERE}/python_driver.py", "asyncio")


def node(options: argparse.Namespace) -> None:
    """It makes more calls than the others, because its compiler takes thousands to settle."""
    compare("Node ÷ grpc-js", options, 3, "node", f"{HERE}/node_driver.js")


def browser(options: argparse.Namespace) -> None:
    """It needs Chromium on the PATH, and counts the CPU of the page's main thread."""
    traefik = programs.output("tools/environment", "tools/demo.yml").strip()
    compare(
        "Chromium ÷ Connect", options, 0.5, "node", f"{HERE}/browser_driver.js", f"{traefik}/bin"
    )


def gateway(options: argparse.Namespace) -> None:
    """It serves no stream as plain JSON."""

    def cost(ours: Running, front: Running, send: Driver, plan: Plan) -> list[Figures]:
        before = [one.cpu() for one in (front, ours)]
        send(dataclasses.replace(plan, lanes=min(plan.lanes, 50)))
        spent = (one.cpu() - start for one, start in zip((front, ours), before, strict=True))
        return [{"us": 1e6 * seconds / len(plan.requests)} for seconds in spent]

    with (
        programs.server() as ours,
        programs.running(
            "node", "client/typescript/dist/gateway-main.js",
            "--listen=127.0.0.1:0", f"--server=http://{ours.address}",
        ) as front,
        driver("node", f"{HERE}/node_driver.js", front.address, "json") as send,
    ):  # fmt: skip
        for feature, size, plan in Scene(Api(ours), random.Random(options.seed)).features():
            if options.feature not in (None, feature) or feature.startswith("watch"):
                continue
            runs = [
                [cost(ours, front, send, plan(scale, 0.5)) for _ in range(options.rounds + 1)][1:]
                for scale in SCALES
            ]
            report(
                f"Gateway ÷ server, {feature}", size, [list(zip(*one, strict=True)) for one in runs]
            )
