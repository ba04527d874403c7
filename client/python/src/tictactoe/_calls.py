"""What single calls need beyond retries. A new RPC needs nothing here, unless it is like these."""

import os
from typing import Any

from google.protobuf.duration_pb2 import Duration
from google.protobuf.message import Message
from grpc import StatusCode

from tictactoe import v1
from tictactoe._attempts import Attempts
from tictactoe._connection import Connection
from tictactoe._refusal import Refusal, is_busy, is_outage, outcome

_CODES = {code.value[0]: code for code in StatusCode}


async def call(connection: Connection, request: Message, timeout: float) -> Any:
    """Makes any call that is not a stream. It may change the request."""
    match request:
        case v1.BatchMoveRequest():
            return await _send_batch(connection, request, Attempts(timeout, writes=True))
        case v1.DeleteGameRequest() | v1.DeleteMatchRequest():
            return await _delete(connection, request, Attempts(timeout))
    held = _held_back(request)
    attempts = Attempts(timeout + (held or 0), writes=_identify(request))
    return await connection.call(request, attempts, held)


def _identify(request: Any) -> bool:
    """Gives a write a request id if it has none. Returns whether the request is a write."""
    writes = hasattr(request, "request_id")
    if writes and not request.request_id:
        request.request_id = os.urandom(16).hex()
    return writes


def _held_back(request: Message) -> float | None:
    """The seconds for which the server may hold the reply back on purpose, or else None."""
    match request:
        case v1.MoveRequest(wait_for_bots=True):
            return 2
        case v1.AnalyzeRequest():
            return _seconds(request.time_limit) + 1
        case v1.GetStateRequest() | v1.ListEventsRequest() | v1.ListResultsRequest():
            return _seconds(request.wait) or None
    return None


def _seconds(duration: Duration) -> float:
    """Within bounds that gRPC can take as a timeout. The server judges the rest."""
    return min(max(0, duration.ToNanoseconds() / 1e9), 86_400)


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
    for move in request.moves:
        _identify(move)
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
