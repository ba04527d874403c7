import signal
import time

import pytest
from network import eventually


def play(backend, game_id, *cells):
    for row, col in cells:
        player_id = backend.get_state(game_id=game_id).game.next_player_id
        backend.move(game_id=game_id, player_id=player_id, row=row, col=col)


def finish_games(backend, *game_ids):
    for game_id in game_ids:
        backend.create_game(game_id=game_id)
        backend.resign(game_id=game_id, player_id="X")


def until_caught_up(watch):
    seen = []
    while not (message := watch.next()).caught_up:
        seen.append(message.deleted_game_id or (message.game.game_id, message.game.version))
    return seen


def test_a_watch_gives_each_event_once_across_restarts(server, backend, connect):
    backend.create_game(game_id="g")
    watch = connect(server.address).start("WatchGame", game_id="g", after_version=0)
    assert watch.next().event.version == 1

    with server.away(signal.SIGKILL) as elsewhere:
        play(elsewhere, "g", (0, 0), (0, 1))
    assert [watch.next().event.version for _ in range(2)] == [2, 3]

    with server.away(signal.SIGTERM) as elsewhere:
        elsewhere.resign(game_id="g", player_id="X")
    assert watch.next().event.version == 4
    assert watch.end().code == 0


@pytest.mark.parametrize("moves_in_new_game", [None, 0, 3])
def test_a_watch_stops_if_its_game_was_deleted(server, backend, connect, moves_in_new_game):
    backend.create_game(game_id="g")
    play(backend, "g", (1, 1))
    watch = connect(server.address).start("WatchGame", game_id="g")
    assert watch.next().game.version == 2

    with server.away() as elsewhere:
        elsewhere.delete_game(game_id="g")
        if moves_in_new_game is not None:
            elsewhere.create_game(game_id="g")
            play(elsewhere, "g", *[(0, col) for col in range(moves_in_new_game)])
    if moves_in_new_game is not None:
        play(backend, "g", (2, 0), (2, 1))
    assert watch.end().reason == "GAME_NOT_FOUND"


def test_a_watch_that_has_had_no_event_stops_at_a_newer_game(server, proxy, backend, connect):
    backend.create_game(game_id="g")
    watch = connect(proxy.address).start("WatchGame", game_id="g", after_version=1)
    eventually(lambda: proxy.sent("WatchGame"))
    with server.away() as elsewhere:
        elsewhere.delete_game(game_id="g")
        finish_games(elsewhere, "g")
    assert watch.end().reason == "GAME_NOT_FOUND"


def test_watches_notice_that_the_database_has_lost_events(server, backend, connect, tmp_path):
    backend.create_game(game_id="g")
    server.stop(signal.SIGINT)
    backup = (tmp_path / "games.db").read_bytes()
    server.start()
    play(backend, "g", (0, 0))
    client = connect(server.address)
    one, many = client.start("WatchGame", game_id="g"), client.start("WatchGames", player_id="X")
    assert one.next().game.version == 2
    assert until_caught_up(many) == [("g", 2)]

    server.stop(signal.SIGINT)
    (tmp_path / "games.db").write_bytes(backup)
    with server.away() as elsewhere:
        play(elsewhere, "g", (1, 1))
    assert one.end().reason == "VERSION_NOT_REACHED"
    assert many.next().game.board[1] == ".X."


def test_resumed_watches_correct_the_deadline_only_for_those_who_ask(server, backend, connect):
    game = backend.create_game(game_id="g", clock={"per_move": {"seconds": 100}}).game
    client = connect(server.address)
    asking, plain = (
        client.start("WatchGame", game_id="g", report_deadlines=asks) for asks in (True, False)
    )
    asking_all, plain_all = (
        client.start("WatchGames", player_id="X", report_deadlines=asks) for asks in (True, False)
    )
    assert asking.next().game.deadline == plain.next().game.deadline == game.deadline
    assert until_caught_up(asking_all) == until_caught_up(plain_all) == [("g", 1)]

    server.stop()
    time.sleep(2)
    server.start()
    corrected = asking.next()
    assert not corrected.HasField("event")
    for shown in (corrected.game, asking_all.next().game):
        assert shown.version == 1
        assert shown.deadline.ToNanoseconds() > game.deadline.ToNanoseconds()
    assert until_caught_up(plain_all) == []
    play(backend, "g", (0, 0))
    assert plain.next().event.version == 2


def test_a_quiet_watch_outlasts_an_outage_longer_than_the_timeout(server, backend, connect):
    client = connect(server.address, timeout=3)
    client.start("CreateGame", game_id="g").next()
    watch = client.start("WatchGame", game_id="g", after_version=1)
    with server.away() as elsewhere:
        play(elsewhere, "g", (0, 0))
        time.sleep(4)
    assert watch.next().event.version == 2


def test_watch_games_tells_what_happened_during_a_restart(server, backend, connect):
    for game_id in ("same", "moved", "ended", "deleted"):
        backend.create_game(game_id=game_id)
    client = connect(server.address)
    with_deletions = client.start("WatchGames", player_id="X", report_deletions=True)
    plain = client.start("WatchGames", player_id="X")
    assert len(until_caught_up(with_deletions)) == len(until_caught_up(plain)) == 4

    with server.away() as elsewhere:
        play(elsewhere, "moved", (0, 0))
        elsewhere.resign(game_id="ended", player_id="O")
        elsewhere.delete_game(game_id="deleted")
        elsewhere.create_game(game_id="new")
    changes = [("ended", 2), ("moved", 2), ("new", 1)]
    assert sorted(until_caught_up(plain)) == changes
    assert sorted(until_caught_up(with_deletions), key=str) == [*changes, "deleted"]

    with server.away(signal.SIGTERM):
        pass
    assert until_caught_up(plain) == until_caught_up(with_deletions) == []


def test_watch_games_reports_a_deletion_before_the_game_that_took_the_id(server, backend, connect):
    backend.create_game(game_id="g")
    watch = connect(server.address).start("WatchGames", player_id="X", report_deletions=True)
    assert until_caught_up(watch) == [("g", 1)]

    with server.away() as elsewhere:
        elsewhere.delete_game(game_id="g")
        elsewhere.create_game(game_id="g")
    assert until_caught_up(watch) == ["g", ("g", 1)]


def test_the_feed_gives_each_result_once_across_a_crash_of_its_reader(server, backend, connect):
    def game_ids(page):
        return [game.game_id for game in page.games]

    finish_games(backend, "a", "b", "c")
    reader = connect(server.address)
    page = reader.start("FollowResults", page_size=2).next()
    assert game_ids(page) == ["a", "b"]
    reader.close()

    feed = connect(server.address).start("FollowResults", cursor=page.next_cursor)
    assert game_ids(feed.next()) == ["c"]
    finish_games(backend, "d")
    assert game_ids(feed.next()) == ["d"]
    with server.away() as elsewhere:
        finish_games(elsewhere, "e")
    assert game_ids(feed.next()) == ["e"]


def test_the_feed_gives_each_event_once_from_now_on(server, backend, connect):
    def entries(feed, count):
        found = []
        while len(found) < count:
            found += [(one.game.game_id, one.event.version) for one in feed.next().events]
        return found

    backend.create_game(game_id="early", label="cup")
    feed = connect(server.address).start("FollowEvents", label="cup", from_now=True)
    start = feed.next()
    assert not start.events
    backend.create_game(game_id="g", label="cup")
    assert entries(feed, 1) == [("g", 1)]
    with server.away() as elsewhere:
        play(elsewhere, "g", (0, 0), (0, 1))
    assert entries(feed, 2) == [("g", 2), ("g", 3)]

    again = connect(server.address).start("FollowEvents", label="cup", cursor=start.next_cursor)
    assert entries(again, 3) == [("g", 1), ("g", 2), ("g", 3)]
