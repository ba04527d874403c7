"""What players' tokens cost, and what a server does while nobody moves."""

import argparse
import tempfile
import time
from functools import partial
from pathlib import Path

from bench import programs
from bench.api import Api
from bench.many import cpu_of, moves, served
from bench.programs import Figures, Running, load, server
from bench.report import alternate, number, ratio, row

GAMES = 1024


def play(ours: Running, database: Running | None, prefix: str, *, scope: str = "") -> Figures:
    """With tokens for each "game", for "all" games, or with none."""
    load(ours, workload="create", games=GAMES, prefix=prefix, lanes=256)
    api = Api(ours)
    asked = [
        api.start(
            "GetSeatToken",
            player_id=player,
            ttl="3600s",
            all_games=scope == "all",
            game_id="" if scope == "all" else f"{prefix}{game}",
        )
        for game in range(GAMES if scope else 0)
        for player in "XO"
    ]
    with tempfile.NamedTemporaryFile("w") as tokens:
        print(*(one.result().seat_token for one in asked), file=tokens, flush=True)
        return moves(ours, database, prefix, games=GAMES, tokens=tokens.name)


def token_cost(options: argparse.Namespace) -> None:
    for kind in ("SQLite", "PostgreSQL"):
        with served(kind, "--max_calls_per_seat=1000") as ours:
            wide, seat = alternate(
                options.rounds,
                {scope: partial(play, *ours, scope=scope) for scope in ("all", "game")},
            ).values()
        row(f"{kind}, a move's CPU with a player's token ÷ a seat's", ratio(wide, seat, "total"))


def followers(options: argparse.Namespace) -> None:
    """Beside a single follower the server already reads its notices, so the other side has one."""

    def follow(ours: Running, count: int) -> list[object]:
        api, streams = Api(ours), []
        for player in (f"p{n}" for n in range(count)):
            api.call("CreateGame", players=[{"player_id": player}, {"player_id": "rival"}])
            made = api.call("GetSeatToken", all_games=True, player_id=player, ttl="3600s")
            streams.append(api.call("WatchGames", token=made.seat_token, player_id=player))
            next(streams[-1])
        return streams

    with served("PostgreSQL") as many, served("PostgreSQL") as one:
        streams = follow(many[0], 10_000) + follow(one[0], 1)
        cores = programs.cores_of(many[0].cpu, partial(cpu_of, many[1]))
        crowded, empty = alternate(
            options.rounds, {"many": partial(play, *many), "one": partial(play, *one)}
        ).values()
        streams.clear()
    row(
        "10,000 players follow their games: cores of the server; of PostgreSQL",
        "; ".join(map(number, cores)),
    )
    row("A move's CPU beside them ÷ beside one", ratio(crowded, empty, "total"))


def idle_writes(_options: argparse.Namespace) -> None:
    with programs.sqlite() as store, server(store) as ours:
        Api(ours).call("CreateGame", clock={"per_move": f"{3 * 86400}s"})

        def written() -> float:
            return int(Path(f"/proc/{ours.pid}/io").read_text().split("write_bytes:")[1].split()[0])

        time.sleep(2)
        (rate,) = programs.cores_of(written, seconds=30)
    row("Written to disk beside one idle game with three days a move", f"{number(rate)} B a second")
