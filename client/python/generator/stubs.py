"""The messages' type stubs. Those of protoc take any dictionary, and any text for an enum."""

import textwrap
from collections.abc import Iterator

from google.protobuf.descriptor_pb2 import DescriptorProto, FileDescriptorProto
from hints import MARK, given, held, literal

HEAD = """from collections.abc import Iterable, Mapping, MutableMapping
from typing import Any, ClassVar, Literal

from tictactoe import _protobuf, types, v1

DESCRIPTOR: Any
"""


def members(message: DescriptorProto) -> Iterator[str]:
    for nested in message.nested_type:
        if not nested.options.map_entry:
            yield message_class(nested)
    for field in message.field:
        yield f"{field.name.upper()}_FIELD_NUMBER: ClassVar[int]\n"
        yield f"{field.name}: {held(field, message)}\n"
    parameters = [f"{field.name}: {given(field, message)} = ..." for field in message.field]
    yield f"def __init__({', '.join(['self', '*', *parameters] if parameters else ['self'])})"
    yield " -> None: ...\n"

    oneofs = [oneof.name for oneof in message.oneof_decl if not oneof.name.startswith("_")]
    optional = [
        field.name
        for field in message.field
        if field.HasField("oneof_index")
        or (field.type == field.TYPE_MESSAGE and field.label != field.LABEL_REPEATED)
    ]
    if optional:
        yield f"def HasField(self, field_name: {literal(optional + oneofs)}) -> bool: ...\n"
    if names := [field.name for field in message.field]:
        yield f"def ClearField(self, field_name: {literal(names + oneofs)}) -> None: ...\n"
    if oneofs:
        cases = literal(
            field.name
            for field in message.field
            if field.HasField("oneof_index") and not field.proto3_optional
        )
        yield f"def WhichOneof(self, oneof_group: {literal(oneofs)}) -> {cases} | None: ...\n"


def message_class(message: DescriptorProto) -> str:
    body = textwrap.indent("".join(members(message)), "    ")
    return f"class {message.name}(_protobuf.Message):\n{body}"


def stub(file: FileDescriptorProto) -> Iterator[str]:
    yield MARK + HEAD
    for enum in file.enum_type:
        yield f"\nclass {enum.name}(int, metaclass=_protobuf.Enum):\n"
        yield from (f"    {value.name}: ClassVar[{enum.name}]\n" for value in enum.value)
        yield "\n"
        yield from (f"{value.name}: {enum.name}\n" for value in enum.value)
    for message in file.message_type:
        yield "\n" + message_class(message)
