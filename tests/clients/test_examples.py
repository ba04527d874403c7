import re
import subprocess
import sys

from driver import INSTALLED, PATIENCE, ROOT


def test_the_chat_bot_plays_a_game_and_ignores_messages_that_come_again(server, backend):
    program = ROOT / "client/examples/chat_bot/chat_bot.py"
    command = ["timeout", str(PATIENCE), sys.executable, program, server.address]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as bot:

        def say(message, answer):
            print(message, file=bot.stdin, flush=True)
            assert any(answer in line for line in bot.stdout), answer

        say("1 ann play", "ann wants to play. Say: join lobby-1")
        say("2 bob join lobby-1", "ann is to move. Say: move lobby-1 2 ROW COL")
        say("3 cat join lobby-1", "GAME_FULL")
        say("4 bob move lobby-1 2 0 0", "NOT_YOUR_TURN")
        say("5 ann move lobby-1 2 1 1", "bob is to move")
        say("4 bob move lobby-1 2 0 0", "VERSION_MISMATCH")
        say("1 ann play\n5 ann move lobby-1 2 1 1\n6 bob move lobby-1 3 up left", "Say play")
        say("7 bob resign lobby-1", "ann wins lobby-1")
    assert bot.returncode == 0
    assert [game.move_count for game in backend.list_games().games] == [1]


def test_the_agent_plays_both_its_matches_to_the_end(server, backend):
    command = ["node", INSTALLED / "node/agent.ts", server.address]
    output = subprocess.check_output(command, text=True, timeout=PATIENCE)
    scores = re.findall(r"agent-\S+ (\S+) : (\w+) (\S+)", output)
    assert {bot: float(own) + float(other) for own, bot, other in scores} == {
        "RANDOM": 4,
        "EASY": 4,
    }
    assert [game.move_count >= 5 for game in backend.list_results().games] == [True] * 8
