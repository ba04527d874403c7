"""Calls of GameService from plain dictionaries, for setting scenes and for slow calls."""

import functools
import subprocess
import time
from collections.abc import Iterable
from typing import Any

import grpc
from google.protobuf import descriptor_pb2, json_format, message_factory

from bench.programs import Running


@functools.cache
def _messages() -> dict[str, Any]:
    command = ["buf", "build", "proto", "--as-file-descriptor-set", "-o", "-"]
    files = descriptor_pb2.FileDescriptorSet.FromString(subprocess.check_output(command))
    return message_factory.GetMessages(files.file)


def bot(level: str) -> dict[str, object]:
    return {"bot": {"level": f"BOT_LEVEL_{level}"}}


class Api:
    """One connection to a server."""

    def __init__(self, server: Running) -> None:
        options = [("grpc.use_local_subchannel_pool", 1), ("grpc.enable_http_proxy", 0)]
        self._channel = grpc.insecure_channel(server.address, options)

    def _prepare(self, method: str, fields: dict[str, object]) -> tuple[Any, Any]:
        request, response = (
            _messages()[f"tictactoe.v1.{method}{n}"] for n in ("Request", "Response")
        )
        kind = self._channel.unary_stream if "Watch" in method else self._channel.unary_unary
        stub = kind(
            f"/tictactoe.v1.GameService/{method}", request.SerializeToString, response.FromString
        )
        return stub, json_format.ParseDict(fields, request())

    def start(self, method: str, *, timeout: float = 300, **fields: object) -> Any:
        """A future."""
        stub, request = self._prepare(method, fields)
        return stub.future(request, timeout=timeout)

    def call(self, method: str, *, token: str = "", **fields: object) -> Any:
        """The response, or for a watch all of them."""
        stub, request = self._prepare(method, fields)
        metadata = [("authorization", f"Bearer {token}")] if token else []
        return stub(request, timeout=300, metadata=metadata)

    def seconds(self, method: str, **fields: Any) -> float:
        start = time.monotonic()
        self.call(method, **fields)
        return time.monotonic() - start

    def create(self, ids: Iterable[str], **fields: object) -> None:
        pending = []
        for game_id in ids:
            pending.append(self.start("CreateGame", timeout=300, game_id=game_id, **fields))
            if len(pending) > 500:
                pending.pop(0).result()
        for call in pending:
            call.result()
