"""Builds a request from a method's arguments, where Protobuf's constructor alone would go wrong."""

from collections.abc import Callable, Mapping
from datetime import datetime, timedelta
from functools import cache
from typing import Any, NamedTuple, TypeVar

from google.protobuf.duration_pb2 import Duration
from google.protobuf.timestamp_pb2 import Timestamp

T = TypeVar("T")

_TIMES = ("google.protobuf.Duration", "google.protobuf.Timestamp")


class _Parts(NamedTuple):
    """The fields of a message that need preparing."""

    nested: dict[str, "_Parts"]
    oneofs: list[list[str]]
    names: frozenset[str]


def build(request_type: Callable[..., T], **fields: object) -> T:
    parts = _parts(request_type.DESCRIPTOR)  # type: ignore[attr-defined]
    return request_type(**_prepare_fields(parts, fields))


def _prepare_fields(parts: _Parts, fields: dict[str, Any]) -> dict[str, Any]:
    for names in parts.oneofs:
        _choose_one(fields, names)
    for name, inner in parts.nested.items():
        if fields.get(name) is not None:
            fields[name] = _prepare(inner, fields[name])
    return fields


def _prepare(parts: _Parts, given: Any) -> Any:
    """Returns what to give the constructor for a message, or for a list of them."""
    if type(given) is dict and parts.names.isdisjoint(given):
        return given
    if isinstance(given, Mapping):
        return _prepare_fields(parts, dict(given))
    if hasattr(given, "__iter__") and not isinstance(given, (str, bytes)):
        return [_prepare(parts, item) for item in given]
    # Protobuf converts these two itself only from version 5.
    if isinstance(given, timedelta):
        duration = Duration()
        duration.FromTimedelta(given)
        return duration
    if isinstance(given, datetime):
        timestamp = Timestamp()
        timestamp.FromDatetime(given)
        return timestamp
    return given


def _choose_one(fields: dict[str, Any], names: list[str]) -> None:
    """The constructor would keep the last member of a oneof that it is given, even a False."""
    for name in names:
        if fields.get(name) is False or fields.get(name) in (None, ""):
            fields.pop(name, None)
    if len(chosen := [name for name in names if name in fields]) > 1:
        raise ValueError(f"give only one of {' and '.join(chosen)}")


@cache
def _parts(descriptor: Any) -> _Parts:
    nested = {
        field.name: _parts(inner)
        for field in descriptor.fields
        if (inner := field.message_type) and (inner.full_name in _TIMES or _parts(inner).names)
    }
    # An `optional` field is a oneof with one member.
    oneofs = [
        [field.name for field in one.fields] for one in descriptor.oneofs if len(one.fields) > 1
    ]
    return _Parts(nested, oneofs, frozenset(nested).union(*oneofs))
