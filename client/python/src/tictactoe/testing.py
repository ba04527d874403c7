"""A server for your own tests, whose time moves only when you say so."""

import atexit
import os
import shutil
import subprocess
import tempfile
from datetime import timedelta

import grpc

from tictactoe import v1
from tictactoe._channel import check_process, open_channel
from tictactoe._connection import metadata_for
from tictactoe._refusal import refusal_from
from tictactoe._requests import build
from tictactoe.v1.test_service_pb2_grpc import TestServiceStub

_NO_PROGRAM = """\
cannot find the program {}. Build it with `tools/bazel build //service:server` in the referee's \
repository, and set TICTACTOE_TEST_SERVER to its path. Or run it elsewhere with \
`--store=memory --manual_time`, and use Server(address=...)."""

_READY = "listening on "


class Server:
    """Runs a server in memory, on a free port, with `--manual_time` and these `flags`.

    The program is the one that TICTACTOE_TEST_SERVER names, or else `tictactoe-server` from the
    PATH. With `address`, it uses a server that is already running, and leaves it running.
    If the server has API keys, `token` must be one of them.
    """

    def __init__(self, *flags: str, address: str | None = None, token: str = "") -> None:
        if address and flags:
            raise ValueError("a server that is already running takes no flags")
        self._metadata = metadata_for(token)
        self._process: subprocess.Popen[str] | None = None
        self.address = address or self._start(flags)
        """Give this to a `Client`."""

    def advance_time(self, duration: timedelta) -> None:
        """Returns once the server has recorded every deadline that passed."""
        request = build(v1.AdvanceTimeRequest, duration=duration)
        check_process()
        # There is one attempt, because a second could move the time twice.
        with open_channel(grpc, self.address, None) as channel:
            try:
                TestServiceStub(channel).AdvanceTime(request, metadata=self._metadata, timeout=60)
            except grpc.RpcError as error:
                if error.code() == grpc.StatusCode.UNIMPLEMENTED:
                    raise RuntimeError(f"{self.address} does not run with --manual_time") from None
                raise refusal_from(error) from None

    def close(self) -> None:
        """Stops the server, if this object started it."""
        atexit.unregister(self.close)
        if process := self._process:
            self._process = None
            with process:
                process.kill()

    def __enter__(self) -> "Server":
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _start(self, flags: tuple[str, ...]) -> str:
        name = os.environ.get("TICTACTOE_TEST_SERVER") or "tictactoe-server"
        if (program := shutil.which(name)) is None:
            raise FileNotFoundError(_NO_PROGRAM.format(name))
        command = [program, "--listen=127.0.0.1:0", "--store=memory", "--manual_time", *flags]
        # The server would take these for flags, and they are meant for a real one.
        env = {key: text for key, text in os.environ.items() if not key.startswith("TICTACTOE_")}
        with tempfile.TemporaryFile("w+", errors="replace") as log:
            process = subprocess.Popen(
                command, env=env, stdout=subprocess.PIPE, stderr=log, text=True
            )
            self._process = process
            atexit.register(self.close)
            for line in map(str, process.stdout or ()):
                if line.startswith(_READY):
                    return line.removeprefix(_READY).strip()
            self.close()
            log.seek(0)
            raise RuntimeError(f"{program} did not start: {log.read().strip()}")
