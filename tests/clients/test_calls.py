import time
from collections import Counter

from grpc import StatusCode
from network import eventually
from proxy import failing


def count_games(backend):
    page = backend.list_games(page_size=200)
    count = len(page.games)
    while page.next_page_token:
        page = backend.list_games(page_size=200, page_token=page.next_page_token)
        count += len(page.games)
    return count


def test_a_refusal_has_its_code_reason_and_facts(server, backend, connect):
    backend.create_game(game_id="g")
    refusal = connect(server.address).start("Move", game_id="g", player_id="O", row=0, col=0).end()
    assert refusal.code == StatusCode.FAILED_PRECONDITION.value[0]
    assert refusal.reason == "NOT_YOUR_TURN"
    assert dict(refusal.facts) == {"next_player_id": "X", "version": "1"}


def test_a_kill_between_a_write_and_its_reply_applies_it_once(server, relay, backend, connect):
    client = connect(relay.address)
    for game_id in ("moved", "batched", "deleted"):
        client.start("CreateGame", game_id=game_id, label="old").next()

    relay.loses_replies = True
    cell = {"player_id": "X", "row": 1, "col": 1}
    create = client.start("CreateGame", label="new")
    move = client.start("Move", game_id="moved", **cell)
    batch = client.start("BatchMove", moves=[{"game_id": "batched", **cell}])
    uid = backend.get_state(game_id="deleted").game.uid
    delete = client.start("DeleteGame", game_id="deleted", uid=uid)

    def stored():
        return sorted((game.label, game.version) for game in backend.list_games().games)

    expected = [("new", 1), ("old", 2), ("old", 2)]
    eventually(lambda: stored() == expected)
    server.stop()
    relay.loses_replies = False
    server.start()

    assert create.next().repeated
    assert move.next().repeated
    assert batch.next().results[0].move.repeated
    assert delete.outcome() == "OK"
    assert stored() == expected


def test_a_deletion_finds_the_uid_by_itself(server, backend, connect):
    backend.create_game(game_id="g")
    backend.create_match(match_id="m", rounds=1)
    client = connect(server.address)
    assert client.start("DeleteGame", game_id="g").outcome() == "OK"
    assert client.start("DeleteMatch", match_id="m").outcome() == "OK"
    assert count_games(backend) == 0
    assert client.start("DeleteGame", game_id="g").outcome() == "GAME_NOT_FOUND"


def test_gives_up_after_its_timeout_if_there_never_was_a_server(server, connect):
    server.stop()
    client = connect(server.address, timeout=1)
    for call in [client.start("CreateGame"), client.start("WatchGame", game_id="g")]:
        refusal = call.end()
        assert (refusal.code, refusal.reason) == (StatusCode.UNAVAILABLE.value[0], "")
        assert "refused" in refusal.message.lower()


def test_a_flood_is_held_back_and_the_calls_that_find_no_room_are_not_sent(
    server, backend, connect
):
    client = connect(server.address, timeout=14)
    client.start("ListGames").next()
    with server.frozen():
        calls = [client.start("CreateGame") for _ in range(400)]
        # A call that finds no room in half its time ends without being sent.
        eventually(lambda: any(not call.lines.empty() for call in calls))

    outcomes = Counter(call.outcome() for call in calls)
    print(dict(outcomes))
    # If the freeze outlasts a ping, the connection is dropped, and sent calls may end in doubt.
    sent = 400 - outcomes["LIMIT_REACHED"]
    assert any("LIMIT_REACHED" in outcome for outcome in outcomes)
    assert 0 < outcomes["OK"] <= count_games(backend) <= sent
    assert sent >= 64


def test_a_connection_that_breaks_in_a_flood_leaves_no_write_in_doubt(
    server, relay, backend, connect
):
    client = connect(relay.address, timeout=16)
    client.start("ListGames").next()
    with server.frozen():
        calls = [client.start("CreateGame") for _ in range(400)]
        time.sleep(4)
        relay.cut()
        # The retries now find a long queue before them.
        time.sleep(0.5)

    outcomes = Counter(call.outcome() for call in calls)
    assert set(outcomes) - {"LIMIT_REACHED"} == {"OK"}, outcomes
    assert count_games(backend) == outcomes["OK"]


def test_tries_again_after_each_code_that_a_proxy_gives_for_a_lost_server(proxy, connect):
    codes = [StatusCode.UNAVAILABLE, StatusCode.CANCELLED, StatusCode.INTERNAL, StatusCode.UNKNOWN]
    proxy.script = [failing(code) for code in codes]
    assert connect(proxy.address).start("CreateGame").outcome() == "OK"
    assert len(proxy.requests) == 5


def test_tries_again_when_the_server_is_too_busy(serve, connect):
    client = connect(serve("--max_queued_writes=4", "--max_calls=16").address)
    creations = [client.start("CreateGame", game_id=f"g{number}") for number in range(40)]
    assert {call.outcome() for call in creations} == {"OK"}

    moves = [
        {"game_id": f"g{number}", "player_id": "X", "row": 0, "col": 0} for number in range(12)
    ]
    results = client.start("BatchMove", moves=moves).next().results
    assert [result.move.game.game_id for result in results] == [move["game_id"] for move in moves]
