"""Tries a call again, or opens a stream again, while the service is unavailable."""

import asyncio
import inspect
import math
import re
import threading
import time
from collections.abc import AsyncGenerator, Awaitable, Callable
from contextlib import aclosing
from typing import Any, TypeVar

from google.protobuf.message import Message
from grpc import StatusCode

from tictactoe._attempts import Attempts
from tictactoe._channel import Tls, check_process, forked_too_late
from tictactoe._refusal import Refusal, is_busy, is_outage, outcome, was_not_sent
from tictactoe._slots import Slot
from tictactoe._transports import AsyncTransport, BlockingTransport, Metadata

T = TypeVar("T")
Token = str | Callable[[], str | Awaitable[str]] | None
Transport = BlockingTransport | AsyncTransport

_NOT_SENT = "LIMIT_REACHED: the service is too busy, so the call was not sent"


def metadata_for(token: object) -> Metadata:
    if not isinstance(token, str) or not re.fullmatch("[!-~]*", token):
        raise ValueError("a key or token is a string of printable ASCII, without spaces")
    return (("authorization", f"Bearer {token}"),) if token else ()


def _shorten_wait(request: Any, seconds: float) -> None:
    """A retry waits only for what is left of the request's `wait`."""
    if hasattr(request, "wait") and request.HasField("wait"):
        request.wait.FromNanoseconds(max(0, request.wait.ToNanoseconds() - int(seconds * 1e9)))


class Connection:
    def __init__(
        self,
        kind: type[Transport],
        address: str,
        token: Token,
        tls: Tls | None,
        timeout: float,
        max_calls: int,
    ) -> None:
        self.timeout = timeout
        self._kind = kind
        self._settings = (address, tls, max_calls)
        self._lock = threading.Lock()
        self._transports: dict[asyncio.AbstractEventLoop | None, Transport] = {}
        self._closed = False
        self._token = token
        self._metadata = None if callable(token) else metadata_for(token or "")
        self._has_reached_service = False

    async def close(self) -> None:
        self._closed = True
        if not forked_too_late():
            await self._close_transports(lambda loop: True)

    async def call(self, request: Message, attempts: Attempts, held: float | None = None) -> Any:
        """Sends the request until it succeeds, is refused for good, or its time is up.

        If the server may hold the reply back for `held` seconds, the call takes no slot.
        """
        transport = self._transport() or await self._open()
        slots, slot, renewed, patience = transport.slots, Slot(), False, 0.0
        try:
            while True:
                metadata = self._metadata
                if metadata is None:
                    metadata = await self._authorize()
                began = time.monotonic()
                # A call that is sent has half its time left, so that it can succeed.
                if held is None and not await slots.take(slot, (began + attempts.end) / 2):
                    raise Refusal(StatusCode.RESOURCE_EXHAUSTED, "LIMIT_REACHED", _NOT_SENT)
                self._check_open()
                patience = max(patience, slots.patience if attempts.repeats else math.inf)
                try:
                    seconds = min(attempts.left(), (held or 0) + patience)
                    reply = await transport.call(request, metadata, seconds)
                    self._has_reached_service = True
                    if held is None:
                        slots.note(slot, answered=True)
                    return reply
                except Refusal as error:
                    refusal = error
                attempts.note(refusal)
                if refusal.code == StatusCode.DEADLINE_EXCEEDED:
                    patience *= 2
                    if held is None:
                        slots.note(slot, answered=False)
                # The retry of an attempt that hung takes its place, and so adds no load.
                if time.monotonic() - slot.sent < 1:
                    slots.release(slot)
                if self._drop_refused_token(refusal, metadata) and not renewed:
                    renewed = True
                else:
                    passing = is_outage(refusal) or is_busy(refusal)
                    if not (
                        passing and await self.pause(attempts, reconnecting=was_not_sent(refusal))
                    ):
                        raise refusal
                if held:
                    held = max(0, held - (time.monotonic() - began))
                    _shorten_wait(request, time.monotonic() - began)
        except Refusal as last:
            raise outcome(last, attempts.doubt) from None
        finally:
            slots.release(slot)

    async def pause(self, attempts: Attempts, *, reconnecting: bool = False) -> bool:
        """Returns False at once if no time would be left for another attempt."""
        self._check_open()
        if (seconds := attempts.next_pause()) is None:
            return False
        transport = self._transport() or await self._open()
        await transport.sleep(seconds, reconnecting=reconnecting)
        return True

    async def reopening(
        self, open_stream: Callable[[Transport, Metadata], AsyncGenerator[T, None]]
    ) -> AsyncGenerator[T, None]:
        """Yields the messages of `open_stream`, and calls it again whenever it breaks.

        It outlasts any outage, unless this client has never reached the service. The address may
        then be wrong, so it gives up after the timeout.
        """
        attempts = Attempts(self.timeout)
        begun = renewed = False
        while True:
            transport = self._transport() or await self._open()
            metadata = await self._authorize()
            opened = time.monotonic()
            try:
                async with aclosing(open_stream(transport, metadata)) as messages:
                    async for message in messages:
                        self._has_reached_service, begun, renewed = True, True, False
                        yield message
                return
            except Refusal as error:
                refusal = error
            if self._drop_refused_token(refusal, metadata) and not renewed:
                renewed = True
                continue
            # A watch that had begun either fell behind, or its old stream still counts as open.
            crowded = begun and refusal.reason == "LIMIT_REACHED"
            if not (is_outage(refusal) or is_busy(refusal) or crowded):
                raise refusal
            if self._has_reached_service:
                # After a stream that lasted, the pauses start short again.
                attempts = Attempts(0) if time.monotonic() - opened > 1 else attempts
                attempts.end = math.inf
            if not await self.pause(attempts, reconnecting=was_not_sent(refusal)):
                raise refusal

    def _transport(self) -> Transport | None:
        check_process()
        return self._transports.get(self._kind.current_loop())

    async def _open(self) -> Transport:
        """Opens a channel at the first call, so that a client may be made before a fork.

        A channel for asyncio belongs to the event loop that opened it, so each loop gets its own.
        """
        await self._close_transports(lambda other: other is not None and other.is_closed())
        loop = self._kind.current_loop()
        with self._lock:
            self._check_open()
            if loop not in self._transports:
                self._transports[loop] = self._kind(*self._settings)
            return self._transports[loop]

    async def _close_transports(
        self, wanted: Callable[[asyncio.AbstractEventLoop | None], bool]
    ) -> None:
        with self._lock:
            ended = [self._transports.pop(loop) for loop in list(self._transports) if wanted(loop)]
        for transport in ended:
            await transport.close()

    def _check_open(self) -> None:
        if self._closed:
            raise Refusal(StatusCode.CANCELLED, "", "the client is closed")

    async def _authorize(self) -> Metadata:
        metadata = self._metadata
        if metadata is None:
            assert callable(self._token)
            token = self._token()
            if self._kind is AsyncTransport and inspect.isawaitable(token):
                token = await token
            metadata = self._metadata = metadata_for(token)
        return metadata

    def _drop_refused_token(self, refusal: Refusal, sent: Metadata) -> bool:
        """Returns whether the token was refused and a new one can be fetched."""
        if refusal.reason != "BAD_CREDENTIALS" or not callable(self._token):
            return False
        if self._metadata == sent:
            self._metadata = None
        return True
