import time

import pytest
from network import eventually


def test_is_back_soon_after_a_long_outage_and_keeps_its_timed_game(serve, connect):
    # Without the grace, the clock runs again as soon as the server does.
    server = serve("--reconnect_grace=0")
    client = connect(server.address, timeout=60)
    client.start("CreateGame", game_id="g", clock={"per_move": {"seconds": 5}}).next()
    watch = client.start("WatchGame", game_id="g")
    assert watch.next().game.version == 1

    server.stop()
    # Each call pauses at random, so several of them show the longest pause.
    reads = [client.start("GetState", game_id="g") for _ in range(20)]
    move = client.start("Move", game_id="g", player_id="X", row=1, col=1)
    time.sleep(20)
    server.start()
    started = time.monotonic()

    assert move.next().game.next_player_id == "O"
    while (event := watch.next().event).HasField("clock_restarted"):
        pass
    assert event.HasField("moved")
    assert {read.outcome() for read in reads} == {"OK"}
    lag = time.monotonic() - started
    print(f"back {lag:.2f} s after the server")
    assert lag < 1.5


def test_leaves_a_frozen_server_and_connects_again(server, relay, backend, connect):
    backend.create_game(game_id="g")
    client = connect(relay.address, timeout=60)
    watch = client.start("WatchGame", game_id="g")
    assert watch.next().game.version == 1

    with server.frozen():
        frozen = time.monotonic()
        move = client.start("Move", game_id="g", player_id="X", row=1, col=1)
        eventually(lambda: len(relay.connections) > 1, patience=15)
        print(f"connected again {time.monotonic() - frozen:.1f} s after the freeze")

    assert move.next().game.version == 2
    backend.resign(game_id="g", player_id="O")
    assert [watch.next().game.version for _ in range(2)] == [2, 3]
    assert watch.end().code == 0


@pytest.mark.parametrize("library", ["typescript"])
def test_gives_up_a_connection_whose_handshake_hangs(relay, connect):
    with relay.hanging():
        call = connect(relay.address, timeout=60).start("CreateGame")
        eventually(lambda: len(relay.connections) > 1)
    assert call.outcome() == "OK"


def test_calls_and_watches_go_on_when_connections_grow_old(serve, connect):
    client = connect(serve("--max_connection_age=1s").address)
    client.start("CreateGame", game_id="g").next()
    watch = client.start("WatchGame", game_id="g")
    assert watch.next().game.version == 1
    # This lasts until a ping is due on the first connection.
    assert client.start("GetState", game_id="g", after_version=1, wait={"seconds": 7}).next()
    assert client.start("Resign", game_id="g", player_id="X").outcome() == "OK"
    assert watch.next().game.version == 2
    assert watch.end().code == 0
