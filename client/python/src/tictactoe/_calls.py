"""What single calls need beyond retries. A new RPC needs nothing here, unless it is like these."""

import os
from collections.abc import Awaitable, Callable
from functools import cache
from typing import Any

from google.protobuf.duration_pb2 import Duration
from grpc import StatusCode

from tictactoe import v1
from tictactoe._attempts import Attempts
from tictactoe._connection import Connection
from tictactoe._refusal import Refusal, is_busy, is_outage, outcome

_CODES = {code.value[0]: code for code in StatusCode}


def call(connection: Connection, request: Any, timeout: float) -> Awaitable[Any]:
    """Makes any call that is not a stream. It may change the request."""
    kind: Any = type(request)
    if kind in _SPECIAL:
        return _SPECIAL[kind](connection, request, Attempts(timeout))
    held = _HELD_BACK[kind](request) if kind in _HELD_BACK else None
    writes = _is_write(kind)
    if writes and not request.request_id:
        request.request_id = os.urandom(16).hex()
    return connection.call(request, Attempts(timeout + (held or 0), writes), held)


@cache
def _is_write(kind: Any) -> bool:
    return "request_id" in kind.DESCRIPTOR.fields_by_name


def _wait_of(request: Any) -> float | None:
    return _seconds(request.wait) or None if request.HasField("wait") else None


def _seconds(duration: Duration) -> float:
    """Within bounds that gRPC can take as a timeout. The server judges the rest."""
    return min(max(0, duration.seconds + duration.nanos / 1e9), 86_400)


async def _delete(
    connection: Connection,
    request: v1.DeleteGameRequest | v1.DeleteMatchRequest,
    attempts: Attempts,
) -> Any:
    # With the uid, a retry cannot delete a later game that has the same id.
    is_game = isinstance(request, v1.DeleteGameRequest)
    try:
        if not request.uid and isinstance(request, v1.DeleteGameRequest):
            state = await connection.call(v1.GetStateRequest(game_id=request.game_id), attempts)
            request.uid = state.game.uid
        elif not request.uid and isinstance(request, v1.DeleteMatchRequest):
            found = await connection.call(v1.GetMatchRequest(match_id=request.match_id), attempts)
            request.uid = found.match.uid
    except Refusal as refusal:
        if "damaged" not in refusal.facts:
            raise
        # A game that cannot be read can still be deleted, but not safely twice.
        attempts.repeats = False
    attempts.writes = True
    try:
        return await connection.call(request, attempts)
    except Refusal as refusal:
        if not attempts.doubt or refusal.code != StatusCode.NOT_FOUND:
            raise
        # An earlier attempt has done the work.
        return v1.DeleteGameResponse() if is_game else v1.DeleteMatchResponse()


def _refusal_of(result: v1.BatchMoveResult) -> Refusal:
    refused = result.refusal
    return Refusal(_CODES[refused.code], refused.reason, refused.message, refused.facts)


def _result_of(refusal: Refusal) -> v1.BatchMoveResult:
    # Readers of a batch know a move that is in doubt by the code UNAVAILABLE.
    code = StatusCode.UNAVAILABLE if is_outage(refusal) else refusal.code
    refused = v1.Refusal(
        code=code.value[0], reason=refusal.reason, message=str(refusal), facts=refusal.facts
    )
    return v1.BatchMoveResult(refusal=refused)


async def _send_batch(
    connection: Connection, request: v1.BatchMoveRequest, attempts: Attempts
) -> v1.BatchMoveResponse:
    """Sends a batch, and then again those of its moves that the service could not take."""
    attempts.writes = True
    for move in request.moves:
        move.request_id = move.request_id or os.urandom(16).hex()
    response: v1.BatchMoveResponse = await connection.call(request, attempts)
    # The moves that were sent last, by their places, each with its doubt.
    pending: dict[int, Refusal | None] = dict.fromkeys(range(len(request.moves)))
    while True:
        again = {}
        for place, doubt in pending.items():
            result = response.results[place]
            if not result.HasField("refusal"):
                continue
            refusal = _refusal_of(result)
            doubt = refusal if is_outage(refusal) else attempts.doubt or doubt
            if doubt:
                result.CopyFrom(_result_of(outcome(refusal, doubt)))
            if is_outage(refusal) or is_busy(refusal):
                again[place] = doubt
        pending, attempts.doubt = again, None
        try:
            if not pending or not attempts.repeats or not await connection.pause(attempts):
                return response
            resent = v1.BatchMoveRequest(moves=[request.moves[place] for place in pending])
            results = (await connection.call(resent, attempts)).results
        except Refusal as refusal:
            # The caller still has to learn which moves were played.
            results, attempts.repeats = [_result_of(refusal)] * len(pending), False
        for place, result in zip(pending, results, strict=True):
            response.results[place].CopyFrom(result)


_SPECIAL: dict[type, Callable[[Connection, Any, Attempts], Awaitable[Any]]] = {
    v1.BatchMoveRequest: _send_batch,
    v1.DeleteGameRequest: _delete,
    v1.DeleteMatchRequest: _delete,
}

# The seconds for which the server may hold a reply back on purpose, or else None.
_HELD_BACK: dict[type, Callable[[Any], float | None]] = {
    v1.MoveRequest: lambda request: 2 if request.wait_for_bots else None,
    v1.AnalyzeRequest: lambda request: _seconds(request.time_limit) + 1,
    v1.GetStateRequest: _wait_of,
    v1.ListEventsRequest: _wait_of,
    v1.ListResultsRequest: _wait_of,
}
