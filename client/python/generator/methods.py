"""The clients' typed methods, one for each RPC."""

import re
import textwrap
from collections.abc import Iterator

from google.protobuf.descriptor_pb2 import FileDescriptorProto
from hints import MARK, given

IMPORTS = """from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import AsyncGenerator, Generator, Iterable, Mapping
from typing import TYPE_CHECKING, Any

from google.protobuf.message import Message

from tictactoe import types, v1
from tictactoe._requests import build

if TYPE_CHECKING:
    from tictactoe import _protobuf
"""

CLASS = """

class {name}(ABC):
    @abstractmethod
    def _call(self, request: Message, timeout: float | None) -> Any: ...

    @abstractmethod
    def _follow(self, request: Message) -> {stream}: ...
"""

FOLLOW_RESULTS = """Yields each page of `list_results` after the cursor, and waits for more at the
end. No page is empty."""

FOLLOW_EVENTS = """Yields each page of `list_events` after the cursor, and waits for more at the
end. A page is empty if only the cursor has moved. Save that cursor too, or it could expire."""


def comment(file: FileDescriptorProto, *path: int) -> str:
    """The comment above the element that has this path in the file's descriptor."""
    found = (at for at in file.source_code_info.location if tuple(at.path) == path)
    return textwrap.dedent(next(found).leading_comments).strip()


def method(
    file: FileDescriptorProto, rpc: str, summary: str, is_async: bool, stream_name: str = ""
) -> str:
    index = [message.name for message in file.message_type].index(f"{rpc}Request")
    request = file.message_type[index]
    notes = [
        f"{field.name}: {note}".replace("\n", "\n    ")
        for place, field in enumerate(request.field)
        if (note := comment(file, 4, index, 2, place))
    ]
    doc = "\n\n".join(filter(None, [summary or f"Calls {rpc}.", "\n".join(notes)]))
    parameters = [f"{f.name}: {given(f, request)} = None" for f in request.field]
    response = f"v1.{rpc}Response"
    if stream_name:
        head, result = f"def {stream_name}", stream_type(response, is_async)
        body = "return self._follow(request)"
    else:
        head, result = f"{'async def' if is_async else 'def'} {snake_case(rpc)}", response
        parameters.append("timeout: float | None = None")
        body = f"reply: {response} = {'await ' * is_async}self._call(request, timeout)\n"
        body += "return reply"
    arguments = "".join(f"    {field.name}={field.name},\n" for field in request.field)
    body = f'r"""{doc}\n"""\nrequest = build(\n    v1.{request.name},\n{arguments})\n{body}\n'
    signature = "".join(f"    {parameter},\n" for parameter in ["self", "*", *parameters])
    text = f"\n{head}(\n{signature}) -> {result}:\n{textwrap.indent(body, '    ')}"
    return textwrap.indent(text, "    ")


def snake_case(name: str) -> str:
    return re.sub("(?<=.)([A-Z])", r"_\1", name).lower()


def stream_type(item: str, is_async: bool) -> str:
    return f"AsyncGenerator[{item}, None]" if is_async else f"Generator[{item}, None, None]"


def methods(file: FileDescriptorProto) -> Iterator[str]:
    yield MARK + IMPORTS
    for is_async in (False, True):
        yield CLASS.format(
            name="AsyncMethods" if is_async else "Methods",
            stream=stream_type("Any", is_async),
        )
        for index, rpc in enumerate(file.service[0].method):
            stream_name = snake_case(rpc.name) if rpc.server_streaming else ""
            yield method(file, rpc.name, comment(file, 6, 0, 2, index), is_async, stream_name)
        yield method(file, "ListResults", FOLLOW_RESULTS, is_async, "follow_results")
        yield method(file, "ListEvents", FOLLOW_EVENTS, is_async, "follow_events")
