"""Starts the programs under test, on loopback, and takes their measure."""

import contextlib
import json
import os
import socket
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

SERVER = os.environ.get("SERVER", "bazel-bin/service/server")
TTT = "bazel-bin/client/ttt"
FLOOR = "bazel-bin/bench/floor"
# For stores. Not /tmp, which may be in memory and make fsync free.
DISK = Path(os.environ["TICTACTOE_TOOLCHAIN"]).parent

Figures = dict[str, float]


def output(*command: str, stdin: str = "") -> str:
    return subprocess.run(
        command, input=stdin, check=True, stdout=subprocess.PIPE, text=True, timeout=900
    ).stdout


def figures(*command: str) -> Figures:
    """Runs a program that ends with a line of JSON."""
    return dict(json.loads(output(*command).splitlines()[-1]))


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


@dataclass
class Running:
    pid: int
    address: str

    @property
    def port(self) -> str:
        return self.address.rpartition(":")[2]

    def cpu(self) -> float:
        """Seconds, over all threads: the clock of clock_getcpuclockid(3)."""
        return time.clock_gettime(~self.pid << 3 | 2)

    def status(self, field: str) -> int:
        return int(Path(f"/proc/{self.pid}/status").read_text().split(f"{field}:")[1].split()[0])

    def memory(self, field: str = "VmRSS") -> int:
        return 1024 * self.status(field)

    def await_rest(self) -> None:
        spent = -1.0
        while self.cpu() > spent + 0.05:
            spent = self.cpu()
            time.sleep(0.5)

    def ttt(self, *arguments: str, stdin: str = "") -> str:
        return output(TTT, "--server", self.address, *arguments, stdin=stdin)


@contextlib.contextmanager
def running(*command: str) -> Iterator[Running]:
    """A program that prints "listening on HOST:PORT" when it is ready."""
    with subprocess.Popen(
        command,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        text=True,
        env=os.environ | {"NODE_ENV": "production"},
    ) as process:
        try:
            assert process.stdout
            ready = next(line for line in process.stdout if line.startswith("listening on"))
            yield Running(process.pid, ready.split()[-1])
        finally:
            process.terminate()


def server(
    store: str = "memory", *flags: str, program: str = SERVER
) -> contextlib.AbstractContextManager[Running]:
    return running(
        program, "--listen=127.0.0.1:0", "--metrics_listen=127.0.0.1:0", f"--store={store}", *flags
    )


@contextlib.contextmanager
def sqlite() -> Iterator[str]:
    with tempfile.TemporaryDirectory(dir=DISK) as folder:
        yield f"sqlite:{folder}/games.db"


@contextlib.contextmanager
def postgres() -> Iterator[Running]:
    """Its address is a URL."""
    port = free_port()
    url = f"postgresql://postgres@127.0.0.1:{port}/postgres"
    with (
        tempfile.TemporaryDirectory(dir=DISK) as folder,
        subprocess.Popen(
            ["tools/postgres", folder, str(port)], stderr=subprocess.DEVNULL
        ) as process,
    ):
        try:
            while subprocess.call(["pg_isready", "--quiet", f"--dbname={url}"]):
                assert process.poll() is None, "PostgreSQL did not start"
                time.sleep(0.1)
            yield Running(process.pid, url)
        finally:
            process.terminate()


@contextlib.contextmanager
def cluster(*flags: str) -> Iterator[tuple[Running, Running, Running]]:
    """The database and two servers."""
    with (
        postgres() as database,
        server(database.address, *flags) as a,
        server(database.address, *flags) as b,
    ):
        yield database, a, b


def cpu_of_children(parent: Running) -> float:
    """PostgreSQL does its work in the processes that it has started."""
    children = output("pgrep", "-P", str(parent.pid)).split()
    spent = 0.0
    for pid in children:
        with contextlib.suppress(OSError):  # It has just ended.
            spent += Running(int(pid), "").cpu()
    # Those that have ended, such as autovacuum's workers, are on the parent's account.
    ticks = Path(f"/proc/{parent.pid}/stat").read_text().split()[15:17]
    return spent + sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK")


@contextlib.contextmanager
def transaction(database: Running, query: str) -> Iterator[None]:
    """Stays open after the query, which returns a row."""
    with subprocess.Popen(
        ["psql", "-XAtq", database.address],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    ) as psql:
        assert psql.stdin and psql.stdout
        print(f"BEGIN; {query};", file=psql.stdin, flush=True)
        psql.stdout.readline()
        yield


def sql(database: Running, query: str) -> str:
    return output("psql", "-XAtqc", query, database.address).strip()


def cores_of(*clocks: Callable[[], float], seconds: float = 5) -> list[float]:
    """How busy each of the CPU clocks is over the next seconds."""
    before = [clock() for clock in clocks]
    time.sleep(seconds)
    return [(clock() - start) / seconds for clock, start in zip(clocks, before, strict=True)]


def load(*servers: Running, **flags: object) -> Figures:
    """One run of //bench:load, with the servers' CPU time during it."""
    before = sum(one.cpu() for one in servers)
    result = figures(
        "bazel-bin/bench/load",
        "--servers=" + ",".join(one.address for one in servers),
        *(f"--{name}={value}" for name, value in flags.items()),
    )
    return with_rates(result | {"cpu": sum(one.cpu() for one in servers) - before})


def with_rates(result: Figures) -> Figures:
    """Adds "us", the CPU time for each accepted move, and "rate"."""
    count = max(result["accepted"], 1)
    return result | {"us": 1e6 * result["cpu"] / count, "rate": count / result["seconds"]}


def play(*servers: Running, games: int, prefix: str, **flags: object) -> Figures:
    """Creates games, and then measures playing them."""
    if not flags.get("floor"):
        load(*servers, workload="create", games=games, prefix=prefix, lanes=256)
    return load(*servers, games=games, prefix=prefix, **flags)
