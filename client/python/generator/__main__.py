"""Writes what protoc cannot: the clients' methods, `tictactoe.v1`, and all the types.

client/generate runs it, as `python generator DESCRIPTOR_SET PACKAGE_FOLDER`.
"""

import sys
from collections.abc import Iterator
from pathlib import Path

from google.protobuf.descriptor_pb2 import FileDescriptorProto, FileDescriptorSet
from hints import MARK, types_module
from methods import methods
from stubs import stub


def exports(files: list[FileDescriptorProto]) -> Iterator[str]:
    yield MARK + '"""The messages, enums and constants of the API."""\n\n'
    for file in files:
        names = [message.name for message in file.message_type]
        for enum in file.enum_type:
            names += [enum.name, *(value.name for value in enum.value)]
        yield f"from tictactoe.v1.{Path(file.name).stem}_pb2 import (\n"
        yield from (f"    {name} as {name},\n" for name in names)
        yield ")\n"


def main(descriptors: Path, package: Path) -> None:
    everything = FileDescriptorSet.FromString(descriptors.read_bytes()).file
    files = sorted((f for f in everything if f.package == "tictactoe.v1"), key=lambda f: f.name)
    (service,) = (file for file in files if file.name.endswith("game_service.proto"))
    texts = {
        "v1/__init__.py": exports(files),
        "types.py": types_module(files),
        "_generated/__init__.py": iter([MARK]),
        "_generated/methods.py": methods(service),
        **{f"v1/{Path(file.name).stem}_pb2.pyi": stub(file) for file in files},
    }
    for name, text in texts.items():
        (package / name).write_text("".join(text), "utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
