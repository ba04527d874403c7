"""Behind a proxy, a server that falls silent breaks no connection."""

import pytest
from grpc import StatusCode
from network import eventually
from proxy import failing, hanging, passing


def test_an_attempt_that_gets_no_answer_is_made_again(proxy, connect):
    proxy.script = [hanging]
    assert connect(proxy.address).start("CreateGame").outcome() == "OK"
    assert len({request.request_id for request in proxy.requests}) == 1


# The C++ library sets its own bound, and its throttle has its own test.
@pytest.mark.parametrize("library", ["python", "asyncio", "typescript"])
def test_stuck_calls_leave_room_for_others(proxy, connect):
    def by_label(context, forward):
        return (hanging if proxy.requests[-1].label else passing)(context, forward)

    proxy.script = [by_label] * 100
    client = connect(proxy.address, max_calls=2)
    for label in ("first", "second", "third"):
        client.start("ListGames", label=label)
        eventually(lambda: label in [one.label for one in proxy.requests])  # noqa: B023
        assert client.start("ListGames").outcome() == "OK"


def test_watches_and_feeds_leave_a_silent_server(proxy, backend, connect):
    backend.create_game(game_id="g")
    backend.resign(game_id="g", player_id="X")
    client = connect(proxy.address)
    proxy.script = [hanging] * 4
    game = client.start("WatchGame", game_id="g")
    games = client.start("WatchGames", player_id="X")
    results, events = client.start("FollowResults"), client.start("FollowEvents")
    assert game.next().game.version == 2
    assert games.next().caught_up
    assert len(results.next().games) == 1
    assert len(events.next().events) == 2


def test_a_caller_gets_only_the_heartbeats_that_it_asked_for(proxy, backend, connect):
    def beating(context, forward):
        opening = next(forward())
        beat = type(opening)(heartbeat=True)
        return [beat, beat, opening, *[beat] * 7]

    backend.create_game(game_id="g")
    client = connect(proxy.address)
    for wanted, asked, passed_on in [(None, 5, 0), (2, 2, 9), (12, 4, 2)]:
        proxy.script = [beating]
        watch = client.start("WatchGame", game_id="g", heartbeat=wanted and {"seconds": wanted})
        assert sum(watch.next().heartbeat for _ in range(passed_on + 1)) == passed_on
        assert watch.end().code == 0
        assert proxy.requests[-1].heartbeat.seconds == asked


def test_a_call_that_waits_is_not_cut_short_and_takes_no_slot(proxy, backend, connect):
    backend.create_game(game_id="g")
    client = connect(proxy.address, max_calls=1)
    wait = {"game_id": "g", "after_version": 1}
    long = client.start("GetState", wait={"seconds": 60}, **wait)
    assert client.start("GetState", wait={"seconds": 4}, **wait).next().game.version == 1
    assert client.start("Resign", game_id="g", player_id="X").outcome() == "OK"
    assert long.next().game.version == 2
    assert sum(request.wait.seconds > 4 for request in proxy.sent("GetState")) == 1


def test_a_wait_of_centuries_is_refused_at_once(server, connect):
    call = connect(server.address).start("ListResults", wait={"seconds": 300_000_000_000})
    assert call.outcome() == "INVALID_FIELD"


def test_a_retry_waits_for_what_is_left_of_the_wait(proxy, backend, connect):
    backend.create_game(game_id="g")
    proxy.script = [failing(StatusCode.UNAVAILABLE)] * 6
    assert connect(proxy.address).start("GetState", game_id="g", wait={"seconds": 60}).next()
    waits = [request.wait.ToMilliseconds() for request in proxy.requests]
    assert len(waits) == 7 and waits == sorted(set(waits), reverse=True)
