import secrets
import subprocess
from datetime import timedelta

import pytest
from driver import SERVER
from tictactoe import Client
from tictactoe.testing import Server

HOUR = timedelta(hours=1)
KEY = secrets.token_hex(16)
MOVE = {"game_id": "g", "player_id": "X", "row": 1, "col": 1}


@pytest.fixture
def server(closed_later, tmp_path, monkeypatch):
    monkeypatch.setenv("TICTACTOE_TEST_SERVER", str(SERVER))
    (tmp_path / "keys").write_text(f"backend {KEY}\n")
    return closed_later(Server(f"--api_keys_file={tmp_path}/keys", token=KEY))


@pytest.fixture
def backend(server):
    with Client(server.address, token=KEY) as backend:
        backend.create_game(game_id="g")
        yield backend


def seat_token(backend, ttl):
    return backend.get_seat_token(game_id="g", player_id="X", ttl=ttl).seat_token


def test_sends_its_key(server, connect):
    assert connect(server.address, token=KEY).start("CreateGame").outcome() == "OK"
    assert connect(server.address).start("CreateGame").outcome() == "BAD_CREDENTIALS"


def test_a_token_that_expires_ends_its_watch_and_its_calls(server, backend, connect):
    client = connect(server.address, token=seat_token(backend, HOUR))
    watch = client.start("WatchGame", game_id="g")
    assert watch.next().game.version == 1
    server.advance_time(2 * HOUR)
    assert watch.outcome() == "BAD_CREDENTIALS"
    assert client.start("Move", **MOVE).outcome() == "BAD_CREDENTIALS"


# The C++ library takes no function for its token.
@pytest.mark.parametrize("library", ["python", "asyncio", "typescript"])
def test_a_token_function_replaces_a_token_that_expires(server, backend, connect, tmp_path):
    file = tmp_path / "token"
    watcher, mover = (connect(server.address, token_file=file) for _ in range(2))
    file.write_text(seat_token(backend, HOUR))
    watch = watcher.start("WatchGame", game_id="g")
    assert watch.next().game.version == mover.start("GetState", game_id="g").next().game.version

    file.write_text(seat_token(backend, 3 * HOUR))
    server.advance_time(2 * HOUR)
    assert mover.start("Move", **MOVE).next().game.version == 2
    assert watch.next().game.version == 2

    # The function now gives only the token that has been revoked.
    backend.revoke_tokens(game_id="g", player_id="X")
    assert watch.end().reason == "BAD_CREDENTIALS"
    assert mover.start("GetState", game_id="g").outcome() == "BAD_CREDENTIALS"


def certificate(path, name="DNS:localhost"):
    """Returns the files of a certificate that is its own authority, and of its key."""
    cert, key = path.with_suffix(".pem"), path.with_suffix(".key")
    options = "-x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -noenc"
    names = ["-subj", f"/CN={path.name}", "-addext", f"subjectAltName={name}"]
    command = ["openssl", "req", *options.split(), *names, "-out", cert, "-keyout", key]
    subprocess.run(command, check=True, capture_output=True)
    return cert, key


@pytest.mark.parametrize("mutual", [False, True])
def test_connects_with_tls(serve, connect, tmp_path, mutual):
    served, served_key = certificate(tmp_path / "server")
    own, own_key = certificate(tmp_path / "client")
    flags = [f"--tls_cert_file={served}", f"--tls_key_file={served_key}"]
    if mutual:
        address = f"localhost:{serve(*flags, f'--tls_client_ca_file={own}').port}"
        right = {"ca_file": served, "cert_file": own, "key_file": own_key}
        wrong = {"ca_file": served}
    else:
        address = f"localhost:{serve(*flags).port}"
        right, wrong = {"ca_file": served}, {"ca_file": own}
    assert connect(address, **right).start("CreateGame").outcome() == "OK"
    assert connect(address, timeout=1, **wrong).start("CreateGame").outcome() != "OK"


@pytest.mark.parametrize(("name", "fits"), [("IP:127.0.0.1", True), ("DNS:ip.invalid", False)])
def test_a_server_at_an_ip_address_needs_a_certificate_for_it(serve, connect, tmp_path, name, fits):
    cert, key = certificate(tmp_path / "server", name)
    server = serve(f"--tls_cert_file={cert}", f"--tls_key_file={key}")
    client = connect(f"127.0.0.1:{server.port}", ca_file=cert, timeout=30 if fits else 1)
    assert (client.start("CreateGame").outcome() == "OK") == fits


def test_a_players_token_learns_of_a_game_that_was_deleted_in_a_break(serve, connect):
    server = serve()
    with Client(server.address) as backend:
        backend.create_game(game_id="g")
        token = backend.get_seat_token(all_games=True, player_id="X", ttl=HOUR).seat_token
    watch = connect(server.address, token=token).start(
        "WatchGames", player_id="X", report_deletions=True
    )
    assert watch.next().game.game_id == "g"
    assert watch.next().caught_up
    with server.away() as elsewhere:
        elsewhere.delete_game(game_id="g")
    assert watch.next().deleted_game_id == "g"
    assert watch.next().caught_up
