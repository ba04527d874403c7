"""Makes calls through one of the client libraries, in a process of its own.

A driver takes its options from the environment: SERVER, TIMEOUT in seconds, MAX_CALLS, TOKEN,
CA_FILE, CERT_FILE and KEY_FILE. With TOKEN_FILE it gives the library a function that reads it.

It prints "ready", and then starts a call for each line `NUMBER METHOD JSON` of its input, without
waiting for the calls before. It prints `NUMBER message JSON` for a reply or a stream's message.
A call's last line is `NUMBER end JSON`, with a `Refusal` message that is empty on success.
In place of JSON, which is slow in Python, a driver may print a message's bytes in hexadecimal.
"""

import os
import queue
import subprocess
import threading
from pathlib import Path

from google.protobuf import json_format
from tictactoe import v1

PATIENCE = 40
ROOT = Path(__file__).parents[2]
SERVER = ROOT / "bazel-bin/service/server"
# Where tests/clients/check has installed the packages.
INSTALLED = Path(os.environ["INSTALLED"])

PYTHON_DRIVER = ROOT / "tests/clients/drivers/python_driver.py"
COMMANDS = {
    "cpp": [ROOT / "bazel-bin/tests/clients/cpp_driver"],
    "python": [INSTALLED / "oldest-wheel/bin/python", PYTHON_DRIVER],
    "asyncio": [INSTALLED / "newest-wheel/bin/python", PYTHON_DRIVER, "asyncio"],
    "typescript": ["node", INSTALLED / "node/typescript_driver.js"],
}


def node(code):
    """Runs a program beside the installed TypeScript package, and returns what it prints."""
    command = ["node", "--input-type=module", "-e", code]
    return subprocess.check_output(command, cwd=INSTALLED / "node", text=True, timeout=PATIENCE)


def parse(text, message):
    if text.startswith("{"):
        return json_format.Parse(text, message)
    return message.FromString(bytes.fromhex(text))


class Call:
    def __init__(self, response_type):
        self.response_type = response_type
        self.lines = queue.Queue()

    def _take(self, expected_kind):
        kind, text = self.lines.get(timeout=PATIENCE)
        said = parse(text, v1.Refusal() if kind == "end" else self.response_type())
        assert kind == expected_kind, said
        return said

    def next(self):
        """The reply, or the stream's next message."""
        return self._take("message")

    def end(self):
        """The refusal that comes next. It is empty if the call has succeeded."""
        return self._take("end")

    def outcome(self):
        """Skips the messages, and returns "OK" or why the call failed."""
        while (line := self.lines.get(timeout=PATIENCE))[0] != "end":
            pass
        refusal = parse(line[1], v1.Refusal())
        return refusal.reason or refusal.message if refusal.code else "OK"


class Driver:
    def __init__(self, library, server, timeout=30, **settings):
        settings = {"server": server, "timeout": timeout, **settings}
        self.process = subprocess.Popen(
            COMMANDS[library],
            env=os.environ | {name.upper(): str(value) for name, value in settings.items()},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )
        assert self.process.stdout.readline() == "ready\n"
        self._calls = []
        self._lock = threading.Lock()
        threading.Thread(target=self._read, daemon=True).start()

    def start(self, method, **fields):
        rpc = method.replace("Follow", "List")
        json = json_format.MessageToJson(getattr(v1, f"{rpc}Request")(**fields), indent=None)
        call = Call(getattr(v1, f"{rpc}Response"))
        with self._lock:
            self._calls.append(call)
            print(len(self._calls) - 1, method, json, file=self.process.stdin, flush=True)
        return call

    def close(self):
        self.process.kill()
        self.process.wait()

    def _read(self):
        for line in self.process.stdout:
            if line.endswith("\n"):
                number, kind, json = line.split(" ", 2)
                self._calls[int(number)].lines.put((kind, json))
