"""The server that the packages start for their users' tests."""

import re
import socket
from datetime import timedelta

import pytest
from driver import ROOT, SERVER, node
from tictactoe import Client
from tictactoe.testing import Server

THREE_DAYS = timedelta(days=3)
START = """
    import { connect } from "@tictactoe/client/node";
    import { startServer } from "@tictactoe/client/testing";
    const say = (error) => console.log(error.message);"""


@pytest.fixture(autouse=True)
def environment(monkeypatch):
    monkeypatch.setenv("TICTACTOE_TEST_SERVER", str(SERVER))
    monkeypatch.setenv("TICTACTOE_API_KEYS_FILE", "/meant/for/a/real/server")


def is_listening(address):
    host, _, port = address.removeprefix("http://").partition(":")
    with socket.socket() as probe:
        return probe.connect_ex((host, int(port))) == 0


def test_python_skips_to_a_timeout():
    with Server() as server, Client(server.address) as referee:
        referee.create_game(game_id="g", clock={"per_move": THREE_DAYS})
        with Server(address=server.address) as borrowed:
            borrowed.advance_time(THREE_DAYS - timedelta(seconds=1))
        assert referee.get_state(game_id="g").game.winner_id == ""
        server.advance_time(timedelta(seconds=2))
        assert referee.get_state(game_id="g").game.winner_id == "O"
    assert not is_listening(server.address)


def test_the_guides_test_passes():
    guide = (ROOT / "docs/guide.md").read_text()
    exec(re.search(r"## Test your backend.*?```python\n(.*?)```", guide, re.DOTALL)[1], names := {})
    names["test_a_player_who_stays_away_loses"]()


def test_typescript_skips_to_a_timeout():
    *winners, address = node(f"""{START}
        const server = await startServer();
        const borrowed = await startServer({{ address: server.address }});
        const referee = connect(server.address);
        await referee.createGame({{ gameId: "g", clock: {{ perMove: {{ seconds: 259200n }} }} }});
        for (const [one, ms] of [[borrowed, 259_199_000], [server, 2000]]) {{
          await one.advanceTime(ms);
          console.log((await referee.getState({{ gameId: "g" }})).game.winnerId);
          await one.close();
        }}
        console.log(server.address);""").splitlines()
    assert winners == ["", "O"]
    assert not is_listening(address)


def test_a_missing_program_is_explained(monkeypatch):
    monkeypatch.setenv("TICTACTOE_TEST_SERVER", "/no/such/server")
    how = "/no/such/server. Build it with"
    with pytest.raises(FileNotFoundError, match=how):
        Server()
    assert how in node(f"{START} await startServer().catch(say);")


def test_a_server_that_does_not_start_says_why():
    with pytest.raises(RuntimeError, match="(?s)did not start.*no_such_flag"):
        Server("--no_such_flag")
    assert "no_such_flag" in node(
        f'{START} await startServer({{ flags: ["--no_such_flag"] }}).catch(say);'
    )


def test_a_server_on_real_time_is_named_as_the_cause(monkeypatch, serve):
    monkeypatch.delenv("TICTACTOE_API_KEYS_FILE")
    address, cause = serve().address, "does not run with --manual_time"
    with pytest.raises(RuntimeError, match=cause):
        Server(address=address).advance_time(THREE_DAYS)
    assert cause in node(f"""{START}
        await (await startServer({{ address: "http://{address}" }})).advanceTime(1).catch(say);""")
