"""Builds a request from a method's arguments, where Protobuf's constructor alone would go wrong."""

from collections.abc import Callable, Mapping
from datetime import datetime, timedelta
from functools import cache
from typing import Any, TypeVar

from google.protobuf.duration_pb2 import Duration
from google.protobuf.timestamp_pb2 import Timestamp

T = TypeVar("T")


def build(request_type: Callable[..., T], **fields: object) -> T:
    return request_type(**_prepare(request_type.DESCRIPTOR, fields))  # type: ignore[attr-defined]


def _prepare(descriptor: Any, given: Any) -> Any:
    """Returns what to give the constructor for a message, or for a list of them."""
    nested, oneofs = _parts(descriptor)
    if not nested and not oneofs and not isinstance(given, timedelta | datetime):
        return given
    if isinstance(given, Mapping):
        fields = dict(given)
        for names in oneofs:
            _choose_one(fields, names)
        for name, part in nested.items():
            if fields.get(name) is not None:
                fields[name] = _prepare(part, fields[name])
        return fields
    # Protobuf converts these two itself only from version 5.
    if isinstance(given, timedelta):
        duration = Duration()
        duration.FromTimedelta(given)
        return duration
    if isinstance(given, datetime):
        timestamp = Timestamp()
        timestamp.FromDatetime(given)
        return timestamp
    if hasattr(given, "__iter__") and not isinstance(given, str | bytes):
        return [_prepare(descriptor, item) for item in given]
    return given


def _choose_one(fields: dict[str, Any], names: list[str]) -> None:
    """The constructor would keep the last member of a oneof that it is given, even a False."""
    for name in names:
        if fields.get(name) is False or fields.get(name) in (None, ""):
            fields.pop(name, None)
    if len(chosen := [name for name in names if name in fields]) > 1:
        raise ValueError(f"give only one of {' and '.join(chosen)}")


@cache
def _parts(descriptor: Any) -> tuple[dict[str, Any], list[list[str]]]:
    """The message's fields that hold messages, and the members of each of its oneofs."""
    nested = {
        field.name: field.message_type
        for field in descriptor.fields
        if field.message_type and not field.message_type.GetOptions().map_entry
    }
    oneofs = [[field.name for field in oneof.fields] for oneof in descriptor.oneofs]
    # An `optional` field is a oneof with one member.
    return nested, [names for names in oneofs if len(names) > 1]
