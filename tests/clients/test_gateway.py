"""The npm package's command that serves JSON over HTTP."""

import http.client
import json
import os
import secrets
import subprocess

import pytest
from driver import INSTALLED, PATIENCE, ROOT, node
from network import eventually
from proxy import hanging
from tictactoe import Client

COMMAND = INSTALLED / "node/node_modules/.bin/tictactoe-gateway"
JSON = {"content-type": "application/json"}


class Gateway:
    def __init__(self, server):
        command = [COMMAND, "--listen=127.0.0.1:0", f"--server=http://{server.address}"]
        self._process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
        self.address = self._process.stdout.readline().removeprefix("listening on ").strip()

    def close(self):
        self._process.kill()
        self._process.communicate()

    def send(self, method, body, headers=JSON):
        connection = http.client.HTTPConnection(self.address, timeout=PATIENCE)
        text = body if isinstance(body, str | bytes) else json.dumps(body)
        connection.request("POST", f"/tictactoe.v1.GameService/{method}", text, headers)
        return connection

    def call(self, *request):
        response = self.send(*request).getresponse()
        return response.status, json.load(response)


@pytest.fixture
def gateway(proxy, closed_later):
    return closed_later(Gateway(proxy))


def test_a_refusal_has_its_status_reason_and_facts(gateway):
    status, created = gateway.call("CreateGame", {"gameId": "g"})
    assert (status, created["game"]["moveCount"]) == (200, 0)
    status, error = gateway.call("Move", {"gameId": "g", "playerId": "O", "row": 0, "col": 0})
    assert (status, error["code"]) == (400, "failed_precondition")
    assert error["details"][0]["debug"] == {
        "reason": "NOT_YOUR_TURN",
        "metadata": {"next_player_id": "X", "version": "1"},
    }


def test_bad_requests_are_explained_and_not_passed_on(gateway, proxy):
    for request, status, cause in [
        (("CreateGame", '{"gameId": '), 400, "JSON"),
        (("CreateGame", {"gameID": "g"}), 400, 'key "gameID" is unknown'),
        (("Move", {"row": 1.5}), 400, "MoveRequest.row"),
        (("CreateGame", {"label": "x" * 2**20}), 429, "1048576"),
        (("CreateGame", {}, {}), 415, "content-type: application/json"),
        (("WatchGame", {}), 415, "call GetState"),
        (("Play", {}), 404, "no such call"),
        (("CreateGame", {}, JSON | {"origin": "http://page.example"}), 401, "authorization"),
    ]:
        answer = gateway.call(*request)
        assert answer[0] == status and cause in answer[1]["message"], answer
    assert proxy.requests == []


def test_a_call_ends_with_its_callers_deadline_or_when_its_caller_has_gone(gateway, proxy):
    left, ended = [], []

    def step(context, forward):
        left.append(context.time_remaining())
        ended.append(hanging(context, forward))
        return []

    proxy.script = [step]
    connection = gateway.send("ListGames", {}, JSON | {"connect-timeout-ms": "600000"})
    eventually(lambda: left)
    assert 500 < left[0] < 601
    connection.close()
    eventually(lambda: ended)


def test_a_stream_is_passed_on_in_connects_framing(gateway, backend):
    backend.create_game(game_id="g")
    backend.resign(game_id="g", player_id="X")
    request = json.dumps({"gameId": "g", "afterVersion": 0}).encode()
    framed = len(request).to_bytes(5, "big") + request
    connection = gateway.send("WatchGame", framed, {"content-type": "application/connect+json"})
    assert connection.getresponse().read().count(b'"event"') == 2


def test_a_gateway_that_others_can_reach_passes_on_no_call_without_credentials():
    # The test itself stays on loopback.
    said = node("""
        import { createServer } from "node:http";
        import { gateway } from "./node_modules/@tictactoe/client/dist/gateway.js";
        const server = createServer(gateway({}, false)).listen(0, "127.0.0.1", async () => {
          console.log((await fetch(`http://127.0.0.1:${server.address().port}`)).status);
          process.exit();
        });""")
    assert said == "401\n"


def test_a_server_that_is_away_is_a_503(server, closed_later):
    gateway = closed_later(Gateway(server))
    server.stop()
    assert gateway.call("ListGames", {})[0] == 503
    server.start()
    assert gateway.call("ListGames", {})[0] == 200


def test_a_bad_flag_is_named():
    for flag, cause in [("--listen=80", "--listen must"), ("--server=a:1", "must start with http")]:
        ran = subprocess.run([COMMAND, flag], capture_output=True, text=True, timeout=PATIENCE)
        assert ran.returncode == 2 and cause in ran.stderr


def test_two_shell_scripts_play_a_timed_game_on_their_tokens(serve, tmp_path, closed_later):
    key = secrets.token_hex(16)
    (tmp_path / "keys").write_text(f"backend {key}\n")
    server = serve(f"--api_keys_file={tmp_path}/keys")
    gateway, backend = (
        closed_later(Gateway(server)),
        closed_later(Client(server.address, token=key)),
    )
    backend.create_game(game_id="g", clock={"per_move": {"seconds": 30}})
    assert gateway.call("GetState", {"gameId": "g"})[0] == 401

    def play(player_id):
        token = backend.get_seat_token(game_id="g", player_id=player_id).seat_token
        script = [ROOT / "client/examples/curl/play", f"http://{gateway.address}", "g", player_id]
        env = os.environ | {"TOKEN": token, "no_proxy": "127.0.0.1"}
        command = ["timeout", str(PATIENCE), *script]
        return subprocess.Popen(command, env=env, stdout=subprocess.PIPE, text=True)

    for player in [play("O"), play("X")]:
        assert player.communicate()[0] == "XOX\nOXO\nX..\nGAME_STATUS_WIN X\n"
