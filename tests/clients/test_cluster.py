"""Nobody loses on time when one server of several fails.

By default all the libraries play a few games side by side, with time to spare for a busy machine.
With GAMES, each plays that many alone, at 3 s a move:

    GAMES=200 tests/clients/check -k test_cluster --numprocesses=1
"""

import os
import signal
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import grpc
import pytest
from cluster import Cluster
from driver import COMMANDS, PATIENCE, Driver
from network import eventually
from tictactoe import Client, Refusal, v1
from tictactoe.v1.game_service_pb2_grpc import GameServiceStub

PER_MOVE = 3 if "GAMES" in os.environ else 6
SIDE = 9
GAME = {
    "rules": {"rows": SIDE, "cols": SIDE, "win_length": SIDE},
    "clock": {"per_move": {"seconds": PER_MOVE}},
    "players": [{"player_id": "X"}, {"open": True}],
}

# One server's fault outlasts the time for which the clocks stand still, and a turn after it.
FAULTS = {
    "frozen": (lambda cluster: cluster.servers[0].frozen(), 17 + PER_MOVE),
    "link_down": (lambda cluster: cluster.link.down(), 17 + PER_MOVE),
    "link_hangs": (lambda cluster: cluster.link.hanging(), 17 + PER_MOVE),
    "all_frozen": (lambda cluster: cluster.all_frozen(), 1 + PER_MOVE),
}

# The TypeScript library takes only one address.
ROUTES = [(library, "haproxy") for library in COMMANDS]
ROUTES += [(library, "direct") for library in COMMANDS if library != "typescript"]
GAMES = int(os.environ.get("GAMES", 2))
GROUPS = {"-".join(one): [one] for one in ROUTES} if "GAMES" in os.environ else {"all": ROUTES}


def play(client, watch, player_id):
    """Follows a game to its end, thinks for a second in each turn, and returns how it went."""
    version, played = 1, -1
    while True:
        game = watch.next().game
        assert game.version == (version := version + 1)
        if game.result_is_final:
            return v1.EndReason.Name(game.end_reason)
        if game.next_player_id == player_id and game.move_count > played:
            played = game.move_count
            time.sleep(1)
            row, col = divmod(played, SIDE)
            move = client.start("Move", game_id=game.game_id, player_id=player_id, row=row, col=col)
            if (outcome := move.outcome()) not in ("OK", "GAME_OVER"):
                return outcome


@pytest.mark.parametrize("group", GROUPS)
@pytest.mark.parametrize("fault", FAULTS)
def test_no_game_is_lost_on_time(tmp_path, closed_later, fault, group):
    cluster = closed_later(Cluster(tmp_path))
    backend = closed_later(Client(cluster.servers[1].address, timeout=PATIENCE))
    game_ids, players = [], []
    with ThreadPoolExecutor(2 * GAMES * len(ROUTES)) as threads:
        for library, route in GROUPS[group]:
            client = closed_later(Driver(library, getattr(cluster, route), timeout=10))
            for _ in range(GAMES):
                game_ids.append(backend.create_game(**GAME).game.game_id)
                for player_id in "XO":
                    watch = client.start("WatchGame", game_id=game_ids[-1])
                    watch.next()
                    players.append((library, route, client, watch, player_id))
        endings = [threads.submit(play, *player[2:]) for player in players]
        for game_id in game_ids:
            backend.join_game(game_id=game_id, player_id="O")
            time.sleep(1 / len(game_ids))

        time.sleep(2)
        begin, seconds = FAULTS[fault]
        began = time.time()
        with begin(cluster):
            time.sleep(seconds)
        # Whatever grace there is ends in this time.
        time.sleep(max(0, 6 + 3 * PER_MOVE - seconds))
        games = [backend.get_state(game_id=game_id).game for game_id in game_ids]
        for game in games:
            # A game that was lost cannot be ended.
            with suppress(Refusal):
                backend.end_game(game_id=game.game_id, draw=True)

    told = Counter((*one[:2], end.result()) for one, end in zip(players, endings, strict=True))
    moves = sorted(game.move_count for game in games)
    print(f"{fault}: {dict(told)}; from {moves[0]} to {moves[-1]} moves")
    lost = [game for game in games if game.end_reason == v1.END_REASON_TIMEOUT]
    print("lost at", sorted(round(game.update_time.seconds - began) for game in lost), "s")
    assert {ending for _, _, ending in told} == {"END_REASON_RULING"}, told


def test_haproxy_cuts_off_a_frozen_server_but_not_one_that_drains(tmp_path, closed_later):
    cluster = closed_later(Cluster(tmp_path, "--drain_delay=1h", "--max_watchers=1"))
    channel = closed_later(grpc.insecure_channel(cluster.haproxy, [("grpc.enable_http_proxy", 0)]))
    stub = GameServiceStub(channel)
    stub.CreateGame(v1.CreateGameRequest(game_id="g"))
    watches = []

    # Each server takes one watch.
    def every_server_has_a_watch():
        watch = stub.WatchGame(v1.WatchGameRequest(game_id="g"), timeout=3 * PATIENCE)
        with suppress(grpc.RpcError):
            next(watch)
            watches.append(watch)
        return len(watches) == 3

    def versions(watch):
        with suppress(grpc.RpcError):
            return [message.game.version for message in watch]

    eventually(every_server_has_a_watch)
    with ThreadPoolExecutor() as threads:
        seen = [threads.submit(versions, watch) for watch in watches]
        cluster.servers[0].send(signal.SIGTERM)
        with cluster.servers[1].frozen():
            eventually(lambda: any(one.done() for one in seen))
        stub.Resign(v1.ResignRequest(game_id="g", player_id="X"), timeout=PATIENCE)
    assert sorted(str(one.result()) for one in seen) == ["None", "[2]", "[2]"]
