"""The installed packages: their READMEs, their versions, and what they do with bad options."""

import asyncio
import json
import re
import subprocess
from concurrent.futures import ThreadPoolExecutor
from importlib import metadata

import pytest
from driver import INSTALLED, PATIENCE, ROOT, SERVER, node
from tictactoe import AsyncClient, Client, Refusal, Tls


def run(*command):
    folder = INSTALLED / "node"
    return subprocess.check_output(command, cwd=folder, text=True, timeout=PATIENCE)


def readme_code(package, server):
    code = re.search(r"```\w+\n(.*?)```", (ROOT / package / "README.md").read_text(), re.DOTALL)[1]
    assert len(code.splitlines()) <= 10
    return code.replace("localhost:50051", server.address)


@pytest.mark.parametrize("source", ["wheel", "git"])
@pytest.mark.parametrize(("age", "protobuf"), [("oldest", "4.25."), ("newest", "7.")])
def test_the_python_readme_plays_a_game(server, age, protobuf, source):
    python = INSTALLED / f"{age}-{source}/bin/python"
    assert run(python, "-c", readme_code("client/python", server)) == "XO.\n.X.\n.OX\nann wins\n"
    assert run(python, "-c", "import google.protobuf as p; print(p.__version__)").startswith(
        protobuf
    )


def test_the_typescript_readme_plays_a_game(server):
    code = readme_code("client/typescript", server)
    assert node(code) == "XO.\n.X.\n.OX\nann wins\n"


def test_the_packages_have_the_version_of_the_server():
    npm = json.loads((INSTALLED / "node/node_modules/@tictactoe/client/package.json").read_text())
    version = run(SERVER, "--version").split()[1]
    assert metadata.version("tictactoe-client") == npm["version"] == version


def test_the_packages_hold_the_licence():
    licence = (ROOT / "LICENSE").read_text()
    assert metadata.distribution("tictactoe-client").read_text("licenses/LICENSE") == licence
    assert (INSTALLED / "node/node_modules/@tictactoe/client/LICENSE").read_text() == licence


def test_the_typescript_package_asks_for_the_node_that_its_dependencies_need():
    def oldest_node(manifest):
        wanted = json.loads(manifest.read_text()).get("engines", {}).get("node", ">=0")
        return int(wanted[2:].partition(".")[0])

    modules = INSTALLED / "node/node_modules"
    needed = max(map(oldest_node, modules.glob("@*/*/package.json")))
    assert oldest_node(modules / "@tictactoe/client/package.json") == needed


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        ({"token": "key\n"}, "printable ASCII"),
        ({"timeout": 0}, "timeout must be above 0"),
        ({"max_calls": -1}, "max_calls must be above 0"),
        ({"tls": True}, "tls must be a tictactoe.Tls"),
    ],
)
def test_python_names_a_bad_option(server, options, complaint):
    for kind in (Client, AsyncClient):
        with pytest.raises((TypeError, ValueError), match=complaint):
            kind(server.address, **options)


def test_python_names_a_bad_address_or_certificate(server):
    with pytest.raises(ValueError, match="must look like"):
        Client(f"http://{server.address}")
    with pytest.raises(ValueError, match="ca must be the content of a PEM file"):
        Tls(ca="ca.pem")
    with pytest.raises(ValueError, match="needs its key"):
        Tls(cert=b"-----BEGIN")


def test_closing_a_python_client_ends_its_watches(server, backend):
    backend.create_game(game_id="g")
    with ThreadPoolExecutor() as threads, Client(server.address) as client:
        watch = client.watch_game(game_id="g")
        next(watch)
        waiting = threads.submit(next, watch)
    with pytest.raises(Refusal, match="the client is closed"):
        waiting.result()


def test_leaving_a_python_watch_closes_its_stream(serve):
    address = serve("--max_watchers=4").address
    with Client(address) as client:
        client.create_game(game_id="g")
        for _ in range(20):
            assert next(client.watch_game(game_id="g")).game.version == 1

    async def watch_often():
        async with AsyncClient(address) as client:
            for _ in range(20):
                async for message in client.watch_game(game_id="g"):
                    assert message.game.version == 1
                    break

    asyncio.run(watch_often())


def test_typescript_names_a_bad_address_or_option(server):
    code = f"""
        import {{ connect }} from "@tictactoe/client/node";
        const address = "http://{server.address}";
        const options = [{{ token: "a b" }}, {{ timeoutMs: 0 }}, {{ tls: {{}} }}];
        for (const given of [["{server.address}"], ...options.map((one) => [address, one])]) {{
            try {{ connect(...given); }} catch (error) {{ console.log(error.message); }}
        }}"""
    complaints = node(code).splitlines()
    causes = ["must start with http", "printable ASCII", "timeoutMs must be", "tls needs"]
    assert all(cause in said for cause, said in zip(causes, complaints, strict=True))
