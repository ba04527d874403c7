"""How long the commands of ttt take, from their start to their end, with a server on SQLite."""

import argparse
import random
import subprocess
import time
from functools import partial

from bench import programs
from bench.api import Api
from bench.interfaces.features import SCALES, random_moves, square
from bench.programs import Figures, Running
from bench.report import Samples, alternate, of, row, spread

MOVES = 900
GAMES = 200


def game_file(dice: random.Random, moves: int) -> str:
    rules = square(moves * 10 // 9)
    cells = (f"{move['row']},{move['col']}\n" for move in random_moves(dice, "", rules, moves))
    return f"rules: rows={rules['rows']}\n" + "".join(cells)


def sparse_gomoku(dice: random.Random, moves: int) -> str:
    """No two stones touch, so that the game is not over."""
    apart = [f"{row},{col}\n" for row in range(0, 15, 2) for col in range(0, 15, 2)]
    return "rules: rows=15 win_length=5\n" + "".join(dice.sample(apart, moves))


def session(ours: Running, dice: random.Random, scale: int, name: str) -> Figures:
    """The milliseconds of each command.

    At scale 1, a list has 200 games, and a long game 900 moves.
    """
    times = {}

    def ttt(*arguments: str, stdin: str = "", row: str = "", keep: bool = False) -> str:
        command = [programs.TTT, f"--server={ours.address}", *arguments]
        out = subprocess.PIPE if keep else subprocess.DEVNULL
        start = time.monotonic()
        done = subprocess.run(
            command, input=stdin, text=True, check=True, stdout=out, stderr=subprocess.PIPE
        )
        times[row or arguments[0]] = 1e3 * (time.monotonic() - start)
        return done.stdout

    ttt("new", f"{name}new", f"--rows={square(1000 * scale)['rows']}")
    ttt("move", f"{name}new", "a1")
    ttt("import", "-", f"--id={name}long", stdin=game_file(dice, MOVES * scale), row="import LIST")
    ttt("import", "-", stdin=ttt("export", f"{name}long", keep=True))
    ttt("replay", f"{name}long")
    ttt("end", f"{name}long", "--draw")
    ttt("watch", f"{name}long", "--after=0")
    for command in ("list", "results", "events"):
        ttt(command, "--label=ended")
    ttt("review", "-", "--time=0.05", stdin=sparse_gomoku(dice, 4 * scale))
    ttt("show", "ended-0")
    return times


def ttt(options: argparse.Namespace) -> None:
    dice = random.Random(options.seed)
    runs: list[Samples] = []
    for scale in SCALES:
        with programs.sqlite() as store, programs.server(store) as ours:
            api, game_ids = Api(ours), [f"ended-{n}" for n in range(GAMES * scale)]
            api.create(game_ids, label="ended")
            for ending in [api.start("EndGame", game_id=one, draw=True) for one in game_ids]:
                ending.result()
            runs += alternate(options.rounds, {"": partial(session, ours, dice, scale)}).values()
    for command in runs[0][0]:
        row(
            f"`ttt {command}`, small and ten times as large: time; ÷ `ttt show` of a small game",
            "; ".join(f"{of(run, command, ' ms')}, {share(run, command, 'show')}" for run in runs),
        )
    row("`ttt import` ÷ `ttt export`", "; ".join(share(run, "import", "export") for run in runs))


def share(run: Samples, top: str, bottom: str) -> str:
    return spread([one[top] / one[bottom] for one in run], "×")
