"""A write that may have happened is never reported as one that changed nothing."""

import time

import pytest
from grpc import StatusCode
from proxy import failing, unheard
from tictactoe import v1

MOVE = {"game_id": "g", "player_id": "X", "row": 1, "col": 1}
UNAVAILABLE = StatusCode.UNAVAILABLE.value[0]
LOST = failing(StatusCode.UNAVAILABLE)
AT_LIMIT = failing(StatusCode.RESOURCE_EXHAUSTED, "LIMIT_REACHED", limit="max_calls_per_seat")
EXPIRED = failing(StatusCode.UNAUTHENTICATED, "BAD_CREDENTIALS")


def refusing_the_move(code, reason, **facts):
    refusal = {"code": code.value[0], "reason": reason, "message": reason, "facts": facts}
    return lambda context, forward: [v1.BatchMoveResponse(results=[{"refusal": refusal}])]


MOVE_LOST = refusing_the_move(StatusCode.UNAVAILABLE, "STORE_UNAVAILABLE")
MOVE_BUSY = refusing_the_move(
    StatusCode.RESOURCE_EXHAUSTED, "LIMIT_REACHED", limit="max_queued_writes"
)
MOVE_AT_LIMIT = refusing_the_move(StatusCode.RESOURCE_EXHAUSTED, "LIMIT_REACHED")


def test_a_write_stays_in_doubt_if_its_retry_is_not_judged(proxy, backend, connect):
    backend.create_game(game_id="g")
    client = connect(proxy.address)
    for later, said in [(AT_LIMIT, "LIMIT_REACHED"), (EXPIRED, "BAD_CREDENTIALS")]:
        proxy.script = [unheard(LOST), later]
        refusal = client.start("Move", request_id="r", **MOVE).end()
        assert (refusal.code, refusal.reason) == (UNAVAILABLE, "")
        assert said in refusal.message

    proxy.script = [LOST]
    assert client.start("Move", **MOVE).outcome() == "NOT_YOUR_TURN"
    proxy.script = [LOST, EXPIRED]
    assert client.start("GetState", game_id="g").outcome() == "BAD_CREDENTIALS"


@pytest.mark.parametrize(
    "script",
    [
        pytest.param([unheard(MOVE_LOST), MOVE_AT_LIMIT], id="move"),
        pytest.param([unheard(LOST), MOVE_BUSY, MOVE_AT_LIMIT], id="call"),
        pytest.param([MOVE_BUSY, unheard(LOST), AT_LIMIT], id="resend"),
    ],
)
def test_a_move_of_a_batch_stays_in_doubt(proxy, backend, connect, script):
    backend.create_game(game_id="g")
    proxy.script = list(script)
    (result,) = connect(proxy.address).start("BatchMove", moves=[MOVE]).next().results
    assert backend.get_state(game_id="g").game.move_count == 1
    assert result.refusal.code == UNAVAILABLE


def test_a_move_of_a_batch_that_was_never_played_says_so(proxy, connect):
    proxy.script = [MOVE_BUSY, MOVE_AT_LIMIT]
    (result,) = connect(proxy.address).start("BatchMove", moves=[MOVE]).next().results
    assert result.refusal.reason == "LIMIT_REACHED"


def test_an_attempt_that_found_no_server_leaves_no_doubt(server, backend, connect):
    uid = backend.create_game(game_id="g").game.uid
    backend.delete_game(game_id="g")
    server.stop()
    delete = connect(server.address).start("DeleteGame", game_id="g", uid=uid)
    time.sleep(0.5)
    server.start()
    assert delete.outcome() == "GAME_NOT_FOUND"


def test_a_game_that_cannot_be_read_is_deleted_with_one_attempt(proxy, connect):
    proxy.script = [failing(StatusCode.UNAVAILABLE, "STORE_UNAVAILABLE", damaged="true"), LOST]
    assert connect(proxy.address).start("DeleteGame", game_id="g").end().code == UNAVAILABLE
    assert len(proxy.sent("DeleteGame")) == 1
