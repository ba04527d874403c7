"""The error of a failed call, and which failures are worth another attempt."""

from collections.abc import Mapping
from typing import Literal, cast

import grpc
from grpc import StatusCode

from tictactoe._generated.error_details_pb2 import ErrorInfo, Status
from tictactoe.types import ReasonName


class Refusal(Exception):
    """A call that failed.

    If its code is UNAVAILABLE or DEADLINE_EXCEEDED, a write may still have happened. With any other
    code, nothing was changed.
    """

    def __init__(
        self, code: StatusCode, reason: str, message: str, facts: Mapping[str, str] | None = None
    ) -> None:
        super().__init__(code, reason, message, facts)
        self.code = code
        """gRPC's status code."""
        self.reason = cast(ReasonName | Literal[""], reason)
        """Such as "NOT_YOUR_TURN". It is empty if the service did not answer."""
        self.facts = dict(facts or {})
        """The details that come with the reason, such as `next_player_id`."""

    def __str__(self) -> str:
        return str(self.args[2])


def refusal_from(error: grpc.RpcError) -> Refusal:
    code, message = error.code(), error.details() or ""
    for key, value in error.trailing_metadata() or ():
        if key == "grpc-status-details-bin":
            for detail in Status.FromString(value).details:
                if detail.type_url.endswith("/google.rpc.ErrorInfo"):
                    info = ErrorInfo.FromString(detail.value)
                    return Refusal(code, info.reason, message, dict(info.metadata))
    # A connection or a proxy that goes away in the middle of a call shows as any of these.
    if code in (StatusCode.CANCELLED, StatusCode.INTERNAL, StatusCode.UNKNOWN):
        code = StatusCode.UNAVAILABLE
    return Refusal(code, "", message)


def is_outage(refusal: Refusal) -> bool:
    """Whether the service could not be reached or could not work, and may be able to soon."""
    unanswered = refusal.code in (StatusCode.UNAVAILABLE, StatusCode.DEADLINE_EXCEEDED)
    return unanswered and "damaged" not in refusal.facts


def is_busy(refusal: Refusal) -> bool:
    """Whether the server has too much to do just now."""
    return refusal.facts.get("limit") in ("max_calls", "max_queued_writes")


def was_not_sent(refusal: Refusal) -> bool:
    """Whether there was no connection to send the call on. gRPC says that only in words."""
    return not refusal.reason and str(refusal).startswith("connections to all backends failing")


def outcome(last: Refusal, doubt: Refusal | None) -> Refusal:
    """What to tell the caller of a write, if an earlier attempt failed with `doubt`.

    The write stays in doubt unless the server got far enough to look for its request id.
    """
    if last.reason == "LIMIT_REACHED":
        judged = last.facts.get("limit") in ("max_games", "max_events_per_game")
    else:
        judged = last.reason not in ("", "BAD_CREDENTIALS", "READ_ONLY")
    if doubt is None or judged or is_outage(last):
        return last
    return Refusal(doubt.code, doubt.reason, f"{doubt}; then {last}", doubt.facts)
