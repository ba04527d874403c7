"""The calls that go on until they are stopped. Each may change the request that it is given."""

import math
from collections.abc import AsyncGenerator
from contextlib import aclosing
from typing import Any

from google.protobuf.message import Message

from tictactoe import v1
from tictactoe._connection import Connection, Transport
from tictactoe._known_games import Known, KnownGames
from tictactoe._refusal import Refusal
from tictactoe._slots import SILENCE_SECONDS
from tictactoe._transports import Metadata

# Behind a proxy, only a message shows that the server is still there.
_QUIET_SECONDS = 5
_PATIENCE = _QUIET_SECONDS + SILENCE_SECONDS


def follow(connection: Connection, request: Message) -> AsyncGenerator[Any, None]:
    match request:
        case v1.WatchGameRequest():
            return _watch_game(connection, request)
        case v1.WatchGamesRequest():
            return _watch_games(connection, request)
        case v1.ListResultsRequest() | v1.ListEventsRequest():
            return _follow_feed(connection, request)
    raise NotImplementedError(f"{type(request).__name__} has no way to resume")


class _Heartbeats:
    """Asks for as many heartbeats as the library needs, and picks those that the caller wants."""

    def __init__(self, request: v1.WatchGameRequest | v1.WatchGamesRequest) -> None:
        wanted = request.heartbeat.ToNanoseconds()
        self._every = max(1, math.ceil(wanted / 1e9 / _QUIET_SECONDS)) if wanted else 0
        self._in_a_row = 0
        request.heartbeat.FromNanoseconds(
            wanted // self._every if wanted else _QUIET_SECONDS * 10**9
        )
        self.silence = max(0, request.heartbeat.ToNanoseconds() / 1e9) + SILENCE_SECONDS

    def is_spare(self, message: v1.WatchGameResponse | v1.WatchGamesResponse) -> bool:
        self._in_a_row = self._in_a_row + 1 if message.heartbeat else 0
        return message.heartbeat and (not self._every or self._in_a_row % self._every != 0)


async def _watch_game(
    connection: Connection, request: v1.WatchGameRequest
) -> AsyncGenerator[v1.WatchGameResponse, None]:
    heartbeats = _Heartbeats(request)
    last: Known | None = None

    async def open_stream(
        transport: Transport, metadata: Metadata
    ) -> AsyncGenerator[v1.WatchGameResponse, None]:
        # This stream may break before it has shown which game has the id.
        if request.after_version > 0 and not request.uid:
            lookup = v1.GetStateRequest(game_id=request.game_id)
            request.uid = (await transport.call(lookup, metadata, _PATIENCE)).game.uid
        async with aclosing(transport.stream(request, metadata, heartbeats.silence)) as messages:
            async for message in messages:
                yield message

    async with aclosing(connection.reopening(open_stream)) as messages:
        async for message in messages:
            if heartbeats.is_spare(message):
                continue
            if message.HasField("game"):
                game = message.game
                # A resumed stream may report a deadline that the reader has had.
                if last == (last := Known.of(game)):
                    continue
                request.uid, request.after_version = game.uid, game.version
                request.after_time.CopyFrom(game.update_time)
            yield message


async def _watch_games(
    connection: Connection, request: v1.WatchGamesRequest
) -> AsyncGenerator[v1.WatchGamesResponse, None]:
    heartbeats = _Heartbeats(request)
    wants_deletions, request.report_deletions = request.report_deletions, True
    known = KnownGames(request)
    opening = True

    async def look_up(
        game_id: str, transport: Transport, metadata: Metadata
    ) -> v1.WatchGamesResponse:
        try:
            state = await transport.call(v1.GetStateRequest(game_id=game_id), metadata, _PATIENCE)
            if state.game.uid == known.open[game_id].uid:
                return v1.WatchGamesResponse(game=state.game)
        except Refusal as refusal:
            # A token is not told whether a game outside its scope exists.
            if refusal.reason not in ("GAME_NOT_FOUND", "WRONG_SEAT"):
                raise
        return v1.WatchGamesResponse(deleted_game_id=game_id)

    # A stream opens with the games that go on. A known game that it leaves out ended in the break.
    async def open_stream(
        transport: Transport, metadata: Metadata
    ) -> AsyncGenerator[v1.WatchGamesResponse, None]:
        nonlocal opening
        opening, missing = True, set(known.open)
        async with aclosing(transport.stream(request, metadata, heartbeats.silence)) as messages:
            async for message in messages:
                missing.discard(message.game.game_id or message.deleted_game_id)
                while message.caught_up and missing:
                    yield await look_up(missing.pop(), transport, metadata)
                opening = opening and not message.caught_up
                yield message

    async with aclosing(connection.reopening(open_stream)) as messages:
        async for message in messages:
            if heartbeats.is_spare(message):
                continue
            if message.HasField("game"):
                game = message.game
                if not known.is_news(game, opening=opening):
                    continue
                replaced = known.open.get(game.game_id, game).uid != game.uid
                known.add(game)
                if replaced and wants_deletions:
                    yield v1.WatchGamesResponse(deleted_game_id=game.game_id)
            known.open.pop(message.deleted_game_id, None)
            if wants_deletions or not message.deleted_game_id:
                yield message


async def _follow_feed(
    connection: Connection, request: v1.ListResultsRequest | v1.ListEventsRequest
) -> AsyncGenerator[Any, None]:
    async def open_stream(transport: Transport, metadata: Metadata) -> AsyncGenerator[Any, None]:
        # The first call does not wait, and so shows at once that the service is there.
        request.ClearField("wait")
        while True:
            yield await transport.call(request, metadata, _PATIENCE)
            request.wait.seconds = _QUIET_SECONDS

    async with aclosing(connection.reopening(open_stream)) as pages:
        async for page in pages:
            if isinstance(request, v1.ListEventsRequest):
                # A cursor of events expires, so the reader gets each new one to save.
                has_news, request.from_now = page.next_cursor != request.cursor, False
            else:
                has_news = len(page.games) > 0
            request.cursor = page.next_cursor
            if has_news:
                yield page
