"""The Python package in real programs: forks, event loops, arguments and types."""

import asyncio
import os
import re
import subprocess
import textwrap
from datetime import timedelta
from pathlib import Path

import pytest
from driver import INSTALLED, PATIENCE, ROOT
from tictactoe import AsyncClient, Refusal, v1
from tictactoe._requests import build


@pytest.fixture(params=["oldest", "newest"])
def run(request, server):
    """Runs a program that has `Client`, `AsyncClient` and `ADDRESS`. It must print no error."""
    head = f"from tictactoe import *\nADDRESS = {server.address!r}\n"

    def run(code):
        command = [INSTALLED / f"{request.param}-wheel/bin/python", "-c"]
        command.append(head + textwrap.dedent(code))
        ran = subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE)
        assert ran.returncode == 0 and "Traceback" not in ran.stderr, ran.stderr
        return ran.stdout

    return run


def test_clients_that_are_made_before_a_fork_work_on_both_sides(run):
    assert "[2, 2] 2" in run("""
        import asyncio, multiprocessing
        blocking, other = Client(ADDRESS), AsyncClient(ADDRESS)
        def versions(_):
            replies = blocking.create_game(), asyncio.run(other.create_game())
            return sum(reply.game.version for reply in replies)
        with multiprocessing.get_context("fork").Pool(2) as pool:
            print(pool.map(versions, range(2)), versions(0))""")


def test_a_fork_after_a_call_fails_at_once_and_says_what_to_do(run):
    said = run("""
        import os, signal
        referee = Client(ADDRESS)
        referee.create_game()
        if os.fork() == 0:
            signal.alarm(30)
            for client in (referee, Client(ADDRESS)):
                try:
                    client.create_game()
                except RuntimeError as error:
                    print(error, flush=True)
                client.close()
            os._exit(0)
        assert os.wait()[1] == 0
        referee.create_game()""")
    assert said.count("Make the first call after the fork") == 2


def test_an_async_client_works_on_one_event_loop_after_another(run):
    counts = run("""
        import asyncio, os
        referee = AsyncClient(ADDRESS, max_calls=1)
        async def view():
            replies = await asyncio.gather(referee.create_game(), referee.create_game())
            game_id = replies[0].game.game_id
            await referee.resign(game_id=game_id, player_id="X")
            return len([message async for message in referee.watch_game(game_id=game_id)])
        print(sum(asyncio.run(view()) for _ in range(40)), len(os.listdir("/proc/self/fd")))
        asyncio.run(referee.close())""")
    messages, open_files = map(int, counts.split())
    assert messages == 40
    assert open_files < 40


def test_an_async_client_works_on_several_event_loops_at_once(server):
    referee = AsyncClient(server.address)

    async def outer():
        await referee.create_game(game_id="g")
        watch = referee.watch_game(game_id="g")
        await anext(watch)
        await asyncio.to_thread(asyncio.run, referee.resign(game_id="g", player_id="X"))
        assert (await anext(watch)).game.winner_id == "O"
        await referee.close()

    asyncio.run(outer())


def test_closing_a_client_after_an_outage_prints_nothing(server, run):
    server.stop()
    codes = run("""
        import time
        for _ in range(5):
            with Client(ADDRESS, timeout=0.3) as referee:
                try:
                    referee.list_games()
                except Refusal as refusal:
                    print(refusal.code.name)
        time.sleep(0.5)""")
    assert codes == "UNAVAILABLE\n" * 5


def test_a_timedelta_is_a_duration(run):
    assert "90" in run("""
        from datetime import timedelta
        with Client(ADDRESS) as referee:
            game = referee.create_game(clock={"per_move": timedelta(seconds=90)}).game
            referee.list_results(wait=timedelta(milliseconds=1))
            print(game.clock.per_move.seconds)""")


def test_false_does_not_choose_a_member_of_a_oneof(backend):
    backend.create_game(game_id="g", clock={"per_move": timedelta(hours=1)})
    assert backend.adjust_clock(game_id="g", pause=True, resume=False).game.clock_paused
    with pytest.raises(Refusal, match="INVALID_FIELD"):
        backend.end_game(game_id="g", draw=False)
    assert backend.end_game(game_id="g", winner_id="X", draw=False).game.winner_id == "X"


def test_two_members_of_a_oneof_are_an_error(backend):
    backend.create_game(game_id="g")
    with pytest.raises(ValueError, match="only one of winner_id and draw"):
        backend.end_game(game_id="g", winner_id="X", draw=True)
    with pytest.raises(ValueError, match="only one of pause and add_time"):
        backend.adjust_clock(game_id="g", pause=True, add_time={})
    assert backend.get_state(game_id="g").game.version == 1


def test_oneofs_are_checked_in_nested_dictionaries():
    with pytest.raises(ValueError, match="only one of pause and resume"):
        build(v1.GetStateResponse, events=[{"clock_adjusted": {"pause": True, "resume": True}}])


@pytest.mark.parametrize("protobuf_types", [False, True])
def test_mypy_finds_each_planted_mistake_and_nothing_else(tmp_path, protobuf_types):
    program = ROOT / "tests/clients/mistakes.py"
    python = INSTALLED / "newest-wheel/bin/python"
    command = ["mypy", "--strict", "--config-file=", f"--python-executable={python}", program]
    if protobuf_types:
        toolchain = Path(os.environ["TICTACTOE_TOOLCHAIN"])
        (tmp_path / "google").symlink_to(next(toolchain.glob("lib/*/site-packages/google-stubs")))
    said = subprocess.run(command, cwd=tmp_path, stdout=subprocess.PIPE, text=True).stdout
    found = {int(line) for line in re.findall(r"mistakes.py:(\d+): error", said)}
    lines = enumerate(program.read_text().splitlines(), start=1)
    assert found == {number for number, line in lines if line.endswith("# wrong")}, said
