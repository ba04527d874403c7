"""Gomoku matches between BEST and engines that speak the Gomocup protocol."""

import argparse
import contextlib
import re
import shlex
import subprocess
import threading
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from bench.report import row

OURS = "bazel-bin/bench/gomocup"
SIDE = 15
# For an answer, beyond ten times the time for a move.
PATIENCE_SECONDS = 60

Cell = tuple[int, int]  # Row and column. The protocol has them the other way round.


class Brain:
    """One engine, for one game."""

    def __init__(self, name: str, process: subprocess.Popen[str], patience: float) -> None:
        self.name = name
        self.process = process
        self.patience = patience
        self.knows_board = False

    def tell(self, *lines: str) -> None:
        assert self.process.stdin
        # An engine that has ended is reported when its answer is missed.
        with contextlib.suppress(BrokenPipeError):
            self.process.stdin.write("".join(line + "\r\n" for line in lines))
            self.process.stdin.flush()

    def ask(self, *lines: str, answer: str) -> re.Match[str]:
        """Skips remarks, up to the line that matches `answer`."""
        assert self.process.stdout
        self.tell(*lines)
        watchdog = threading.Timer(self.patience, self.process.kill)
        watchdog.start()
        try:
            for line in self.process.stdout:
                if match := re.fullmatch(answer, line.strip()):
                    return match
                if line.startswith(("ERROR", "UNKNOWN")):
                    raise SystemExit(f"{self.name} answered {lines[0]} with {line.strip()}")
        finally:
            watchdog.cancel()
        raise SystemExit(f"{self.name} did not answer {lines[0]}")

    def move(self, moves: Sequence[Cell]) -> Cell:
        cells = [f"{x},{y}" for y, x in moves]
        if self.knows_board:
            lines = [f"TURN {cells[-1]}"]
        else:
            stones = (f"{cell},{1 + (len(cells) - i) % 2}" for i, cell in enumerate(cells))
            lines = ["BOARD", *stones, "DONE"]
        self.knows_board = True
        x, y = map(int, self.ask(*lines, answer=r"(-?\d+) *, *(-?\d+)").groups())
        if not is_free((y, x), moves):
            raise SystemExit(f"{self.name} played {x},{y}, which is not free")
        return y, x


@contextlib.contextmanager
def started(command: str, milliseconds: int, nodes: int = 0) -> Iterator[Brain]:
    """A limit of `nodes` takes the place of the time."""
    try:
        process = subprocess.Popen(
            shlex.split(command), stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
        )
    except OSError as error:
        raise SystemExit(f"cannot start {command}: {error.strerror}") from None
    with contextlib.suppress(BrokenPipeError), process:
        try:
            brain = Brain(command, process, PATIENCE_SECONDS + milliseconds / 100)
            brain.ask(f"START {SIDE}", answer="OK")
            brain.tell(
                "INFO rule 0",
                "INFO timeout_match 0",
                "INFO time_left 2147483647",
                f"INFO timeout_turn {1000 * PATIENCE_SECONDS if nodes else milliseconds}",
                *([f"INFO max_node {nodes}"] if nodes else []),
            )
            yield brain
            brain.tell("END")
            with contextlib.suppress(subprocess.TimeoutExpired):
                process.wait(1)
        finally:
            process.kill()


def is_free(cell: Cell, moves: Sequence[Cell]) -> bool:
    return all(0 <= part < SIDE for part in cell) and cell not in moves


def last_move_wins(moves: Sequence[Cell]) -> bool:
    own = set(moves[::-2])
    y, x = moves[-1]
    return any(
        all((y + i * down, x + i * right) in own for i in range(first, first + 5))
        for down, right in ((0, 1), (1, 0), (1, 1), (1, -1))
        for first in range(-4, 1)
    )


def read_openings(path: str) -> list[list[Cell]]:
    try:
        lines = Path(path).read_text(errors="replace").splitlines()
    except OSError as error:
        raise SystemExit(f"{path}: {error.strerror}") from None
    openings = []
    for number, line in enumerate(lines, 1):
        moves: list[Cell] = []
        for word in line.split():
            match = re.fullmatch(r"(\d+),(\d+)", word)
            if not match or not is_free(cell := (int(match[1]), int(match[2])), moves):
                raise SystemExit(f"{path}: line {number}: {word} is not a free row,col")
            moves.append(cell)
            if last_move_wins(moves):
                raise SystemExit(f"{path}: line {number}: {word} ends the game")
        if moves:
            openings.append(moves)
    if not openings:
        raise SystemExit(f"{path}: no openings")
    return openings


def winner(opening: Sequence[Cell], players: Sequence[Brain]) -> Brain | None:
    """The first of `players` has X."""
    moves = list(opening)
    while len(moves) < SIDE * SIDE:
        player = players[len(moves) % 2]
        moves.append(player.move(moves))
        if last_move_wins(moves):
            return player
    return None


def gomoku(options: argparse.Namespace) -> None:
    if not options.gomoku_peer:
        return
    openings = read_openings(options.openings)
    limit = f"{options.peer_nodes:,} nodes" if options.peer_nodes else f"{options.move_ms} ms"
    for command in options.gomoku_peer:
        results: Counter[str] = Counter()
        for opening in openings:
            for order in (1, -1):
                with (
                    started(OURS, options.move_ms) as ours,
                    started(command, options.move_ms, options.peer_nodes) as peer,
                ):
                    names = {ours: "won", None: "drawn", peer: "lost"}
                    results[names[winner(opening, (ours, peer)[::order])]] += 1
        score = (results["won"] + results["drawn"] / 2) / results.total()
        row(
            f"Gomoku at {options.move_ms} ms against {command} at {limit}: won, drawn, lost",
            f"{results['won']}, {results['drawn']}, {results['lost']} ({score:.0%})",
        )
