"""The types of Protobuf's own classes, with or without `types-protobuf`."""

# ruff: noqa: F403, F405

from collections.abc import MutableSequence
from datetime import datetime, timedelta
from typing import Any, TypedDict, TypeVar

# A checker keeps the first definition of a name, and a star takes none from a module without types.
# A plain import would make `Message` unknown, and then any use of a message would pass.
try:
    from google.protobuf.duration_pb2 import *
    from google.protobuf.message import *
    from google.protobuf.timestamp_pb2 import *
except ImportError:
    from tictactoe._protobuf_fallback import *  # type: ignore[assignment]

_T = TypeVar("_T")

class Enum(type):
    DESCRIPTOR: Any
    def Name(cls, number: int) -> str: ...
    def Value(cls: type[_T], name: str) -> _T: ...
    def keys(cls) -> list[str]: ...
    def values(cls: type[_T]) -> list[_T]: ...
    def items(cls: type[_T]) -> list[tuple[str, _T]]: ...

class Repeated(MutableSequence[_T]):  # type: ignore[misc]
    def add(self, **fields: Any) -> _T: ...
    def sort(self, *, key: Any = ..., reverse: bool = ...) -> None: ...

class _TimeDict(TypedDict, total=False):
    seconds: int
    nanos: int

DurationLike = Duration | timedelta | _TimeDict
TimestampLike = Timestamp | datetime | _TimeDict
