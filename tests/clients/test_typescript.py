"""The TypeScript package in real programs: JSON, bad values and types."""

import json
import subprocess

import pytest
from driver import INSTALLED, PATIENCE, ROOT, node


@pytest.fixture
def run(server):
    head = f"""
        import * as api from "@tictactoe/client/node";
        const referee = api.connect("http://{server.address}");"""
    return lambda code: [json.loads(line) for line in node(head + code).splitlines()]


def test_messages_and_their_parts_turn_into_json(run):
    reply, game, watched, named, back = run("""
        const reply = await referee.createGame({ clock: { perMove: { seconds: 30n } } });
        const { game } = reply;
        const { value } = await referee.watchGame({ gameId: game.gameId, afterVersion: 0n }).next();
        const back = api.fromJsonString(api.GameSchema, JSON.stringify(game));
        const named = api.toJson(api.GameSchema, game);
        const all = [reply, game, { ...value }, named, back.version === 1n];
        for (const one of all) console.log(JSON.stringify(one));
        referee.close();""")
    assert reply["game"] == game
    assert (game["version"], game["moveCount"], game["clock"]["perMove"]) == ("1", 0, "30s")
    assert watched["event"]["version"] == "1"
    assert (game["status"], named["status"]) == (1, "GAME_STATUS_IN_PROGRESS")
    assert back


def test_a_value_of_the_wrong_type_is_refused_with_its_field(run):
    refusals = run("""
        const say = (error) => console.log(JSON.stringify({ ...error, text: error.message }));
        const value = { time: { seconds: 0.5 } };
        for (const call of [
          () => referee.move({ gameId: "g", playerId: "X", row: 1.5, col: 0 }),
          () => referee.batchMove({ moves: [{ col: 0 }, { col: 2 ** 40 }] }),
          () => referee.adjustClock({ adjustment: { case: "addTime", value } }),
          async () => referee.watchGame({ afterVersion: "one" }),
        ]) await call().catch(say);""")
    fields = ["row", "moves.col", "add_time.time.seconds", "after_version"]
    for refusal, field in zip(refusals, fields, strict=True):
        assert (refusal["reason"], refusal["facts"]) == ("INVALID_FIELD", {"field": field})
        assert refusal["text"].startswith(f"INVALID_FIELD: {field}")


def test_the_agent_and_a_planted_mistake_type_check_against_the_packed_package():
    tools = ROOT / "client/typescript/node_modules"
    options = "--noEmit --strict --skipLibCheck --module nodenext --types node --typeRoots"
    command = [tools / ".bin/tsc", *options.split(), tools / "@types", "agent.ts", "mistakes.ts"]
    assert subprocess.run(command, cwd=INSTALLED / "node", timeout=PATIENCE).returncode == 0


def test_a_quiet_watch_tells_when_its_connection_is_lost_and_back(server, backend):
    backend.create_game(game_id="g")
    code = f"""
        import {{ connect }} from "@tictactoe/client/node";
        const options = {{ onConnection: console.log }};
        const referee = connect("http://{server.address}");
        for await (const _ of referee.watchGame({{ gameId: "g" }}, options))
          console.log("message");"""
    command = ["timeout", str(PATIENCE), "node", "--input-type=module", "-e", code]
    with subprocess.Popen(
        command, cwd=INSTALLED / "node", stdout=subprocess.PIPE, text=True
    ) as watcher:
        assert watcher.stdout.readline() == "message\n"
        server.stop()
        assert watcher.stdout.readline() == "false\n"
        server.start()
        assert watcher.stdout.readline() == "true\n"
        backend.resign(game_id="g", player_id="X")
        assert watcher.stdout.read() == "message\n"


def test_a_watch_that_is_stopped_gives_no_more_messages(run, backend):
    backend.create_game(game_id="g")
    backend.move(game_id="g", player_id="X", row=0, col=0)
    backend.resign(game_id="g", player_id="O")
    assert run("""
        const stop = new AbortController();
        try {
          const watch = referee.watchGame({ gameId: "g", afterVersion: 0n }, stop);
          for await (const { game } of watch) {
            console.log(Number(game.version));
            await referee.listGames({});
            stop.abort("stopped");
          }
        } catch (reason) { console.log(JSON.stringify(reason)); }""") == [1, "stopped"]


def test_a_program_ends_although_a_tls_handshake_hangs(relay):
    with relay.hanging():
        said = node(f"""
            import {{ connect }} from "@tictactoe/client/node";
            const referee = connect("https://{relay.address}", {{ timeoutMs: 500 }});
            await referee.createGame({{}}).catch((error) => console.log(error.name));
            referee.close();""")
    assert said == "Refusal\n"
