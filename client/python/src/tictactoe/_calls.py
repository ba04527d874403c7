"""What single calls need beyond retries. A new RPC needs nothing here, unless it is like these."""

import uuid
from typing import Any

from google.protobuf.message import Message
from grpc import StatusCode

from tictactoe import v1
from tictactoe._connection import Backoff, Connection
from tictactoe._refusal import Refusal, is_busy, is_outage

_CODES = {code.value[0]: code for code in StatusCode}


async def call(connection: Connection, request: Message, timeout: float) -> Any:
    """Makes any call that is not a stream. It may change the request."""
    extra_time = _held_back(request)
    backoff = Backoff(timeout + (extra_time or 0))
    _add_request_id(request)
    match request:
        case v1.BatchMoveRequest():
            return await _send_batch(connection, request, backoff)
        case v1.DeleteGameRequest() | v1.DeleteMatchRequest():
            return await _delete(connection, request, backoff)
    return await connection.call(request, backoff, waits=extra_time is not None)


def _add_request_id(request: Message) -> None:
    if hasattr(request, "request_id") and not request.request_id:
        request.request_id = uuid.uuid4().hex


def _held_back(request: Message) -> float | None:
    """The extra seconds for a call whose reply the server holds back on purpose, or else None."""
    match request:
        case v1.AnalyzeRequest():
            return max(0, request.time_limit.seconds) + 1
        case v1.ListResultsRequest() if request.HasField("wait"):
            return max(0, request.wait.seconds) + 1
        case v1.MoveRequest(wait_for_bots=True):
            return 0
    return None


async def _delete(
    connection: Connection, request: v1.DeleteGameRequest | v1.DeleteMatchRequest, backoff: Backoff
) -> Any:
    # With the uid, a retry cannot delete a later game that has the same id.
    is_game = isinstance(request, v1.DeleteGameRequest)
    try:
        if not request.uid and isinstance(request, v1.DeleteGameRequest):
            state = await connection.call(v1.GetStateRequest(game_id=request.game_id), backoff)
            request.uid = state.game.uid
        elif not request.uid and isinstance(request, v1.DeleteMatchRequest):
            found = await connection.call(v1.GetMatchRequest(match_id=request.match_id), backoff)
            request.uid = found.match.uid
    except Refusal as refusal:
        # A game that cannot be read can still be deleted.
        if "damaged" not in refusal.facts:
            raise
    deleted = v1.DeleteGameResponse() if is_game else v1.DeleteMatchResponse()
    return await connection.call(request, backoff, if_gone=deleted)


def _should_resend(result: v1.BatchMoveResult) -> bool:
    refused = result.refusal
    refusal = Refusal(_CODES[refused.code], refused.reason, refused.message, dict(refused.facts))
    return is_outage(refusal) or is_busy(refusal)


async def _send_batch(
    connection: Connection, request: v1.BatchMoveRequest, backoff: Backoff
) -> v1.BatchMoveResponse:
    """Sends a batch, and then again those of its moves that the service could not take."""
    for move in request.moves:
        _add_request_id(move)
    response: v1.BatchMoveResponse = await connection.call(request, backoff)
    while True:
        places = [i for i, result in enumerate(response.results) if _should_resend(result)]
        if not places or not await connection.pause(backoff):
            return response
        again = v1.BatchMoveRequest(moves=[request.moves[i] for i in places])
        try:
            retried = await connection.call(again, backoff)
        except Refusal:
            # The caller still has to learn which moves were played.
            return response
        for place, result in zip(places, retried.results, strict=True):
            response.results[place].CopyFrom(result)
