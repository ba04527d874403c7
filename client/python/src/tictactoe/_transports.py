"""Everything that waits, once for threads and once for asyncio.

The rest of the package is written once, as coroutines that await only a transport. The blocking
transport's methods block instead of suspending, so those coroutines then need no event loop.
"""

import asyncio
import math
import threading
import time
from collections.abc import AsyncGenerator, Callable
from contextlib import suppress
from functools import partial
from typing import Any

import grpc
from google.protobuf.message import Message

from tictactoe import v1
from tictactoe._channel import Tls, open_channel
from tictactoe._refusal import Refusal, refusal_from
from tictactoe._slots import Slots
from tictactoe.v1.game_service_pb2_grpc import GameServiceStub

Metadata = tuple[tuple[str, str], ...]


def _rpcs(channel: grpc.Channel) -> dict[type, Callable[..., Any]]:
    """The stub's methods, by the types of their requests."""
    stub = GameServiceStub(channel)
    return {getattr(v1, f"{name}Request"): rpc for name, rpc in vars(stub).items()}


def _silence() -> Refusal:
    return Refusal(grpc.StatusCode.UNAVAILABLE, "", "the server has stopped answering")


class _BlockingSignal:
    def __init__(self) -> None:
        self._event = threading.Event()
        self.set = self._event.set

    async def wait(self, seconds: float) -> None:
        self._event.wait(seconds)


class _Watchdog:
    """Cancels a blocking stream whose next message is overdue."""

    def __init__(self, call: grpc.Call, seconds: float) -> None:
        self.waiting_since = time.monotonic()
        self.has_cancelled = False
        self.ended = threading.Event()
        threading.Thread(target=self._run, args=(call, seconds), daemon=True).start()

    def _run(self, call: grpc.Call, seconds: float) -> None:
        while (waited := max(0, time.monotonic() - self.waiting_since)) < seconds:
            if self.ended.wait(seconds - waited):
                return
        self.has_cancelled = True
        call.cancel()


class BlockingTransport:
    @staticmethod
    def current_loop() -> None:
        """Any thread may use this transport, so it belongs to no event loop."""

    def __init__(self, address: str, tls: Tls | None, max_calls: int) -> None:
        self._channel = open_channel(grpc, address, tls)
        self._rpcs = _rpcs(self._channel)
        self.slots = Slots(max_calls, _BlockingSignal)

    async def close(self) -> None:
        self._channel.close()

    async def call(self, request: Message, metadata: Metadata, timeout: float) -> Any:
        return self._start(request, metadata, timeout)

    async def stream(
        self, request: Message, metadata: Metadata, silence: float
    ) -> AsyncGenerator[Any, None]:
        """Fails if the server says nothing for `silence` seconds."""
        call = self._start(request, metadata, None)
        watchdog = _Watchdog(call, silence)
        try:
            for message in call:
                # The time that the reader takes over a message is not the server's silence.
                watchdog.waiting_since = math.inf
                yield message
                watchdog.waiting_since = time.monotonic()
        except grpc.RpcError as error:
            raise _silence() if watchdog.has_cancelled else refusal_from(error) from None
        finally:
            watchdog.ended.set()
            call.cancel()

    async def sleep(self, seconds: float, *, reconnecting: bool) -> None:
        end = time.monotonic() + seconds
        if reconnecting:
            # Older versions of gRPC take seconds to reconnect unless a call waits for the channel.
            with suppress(grpc.RpcError, ValueError):
                check = self._channel.unary_unary("/grpc.health.v1.Health/Check")
                check(b"", timeout=seconds, wait_for_ready=True)
        time.sleep(max(0, end - time.monotonic()))

    def _start(self, request: Message, metadata: Metadata, timeout: float | None) -> Any:
        try:
            return self._rpcs[type(request)](request, timeout, metadata)
        except grpc.RpcError as error:
            raise refusal_from(error) from None
        except ValueError as error:
            # Another thread has just closed the channel.
            raise Refusal(grpc.StatusCode.UNAVAILABLE, "", str(error)) from None


# Before Python 3.12, `asyncio.wait_for` can swallow a cancellation, so nothing here uses it.
class _AsyncSignal:
    """Waits that end in the same hundredth of a second share a timer, because timers are slow."""

    def __init__(
        self, loop: asyncio.AbstractEventLoop, by_tick: dict[int, list["_AsyncSignal"]]
    ) -> None:
        self._loop = loop
        self._by_tick = by_tick
        self._future: asyncio.Future[None] | None = None

    def set(self) -> None:
        if self._future and not self._future.done():
            self._future.set_result(None)

    def wait(self, seconds: float) -> asyncio.Future[None]:
        tick = math.ceil((self._loop.time() + seconds) * 100)
        if tick not in self._by_tick:
            self._by_tick[tick] = []
            self._loop.call_at(tick / 100, self._wake_all, tick)
        self._by_tick[tick].append(self)
        self._future = self._loop.create_future()
        return self._future

    def _wake_all(self, tick: int) -> None:
        for signal in self._by_tick.pop(tick):
            signal.set()


async def _read_into(inbox: asyncio.Queue[Any], call: Any) -> None:
    async for message in call:
        inbox.put_nowait(message)
        # A slow reader must hold the server back, or messages would pile up here.
        if inbox.qsize() > 1:
            await inbox.join()


class AsyncTransport:
    current_loop = staticmethod(asyncio.get_running_loop)

    def __init__(self, address: str, tls: Tls | None, max_calls: int) -> None:
        self._loop = asyncio.get_running_loop()
        self._channel = open_channel(grpc.aio, address, tls)
        self._rpcs = _rpcs(self._channel)
        self.slots = Slots(max_calls, partial(_AsyncSignal, self._loop, {}))
        self._has_streamed = False
        self._lifetime = self._close_with_loop()
        with suppress(StopIteration):
            next(anext(self._lifetime).__await__())

    async def _close_with_loop(self) -> AsyncGenerator[None, None]:
        """A loop that ends closes its unfinished generators, and has no other way to tell us."""
        try:
            yield
        finally:
            await self._channel.close()
            if self._has_streamed:
                # gRPC logs an error if it hears of a cancelled stream after its loop has closed.
                await asyncio.sleep(0.02)

    async def close(self) -> None:
        if self._loop.is_running() and self._loop is not asyncio.get_running_loop():
            asyncio.run_coroutine_threadsafe(self._channel.close(), self._loop)
        else:
            await self._channel.close()

    async def call(self, request: Message, metadata: Metadata, timeout: float) -> Any:
        try:
            return await self._rpcs[type(request)](request, metadata=metadata, timeout=timeout)
        except grpc.RpcError as error:
            raise refusal_from(error) from None

    async def stream(
        self, request: Message, metadata: Metadata, silence: float
    ) -> AsyncGenerator[Any, None]:
        call = self._rpcs[type(request)](request, metadata=metadata)
        self._has_streamed = True
        # It gets the messages and then the task that has read them, or None after a silence.
        inbox: asyncio.Queue[Any] = asyncio.Queue()
        reading = asyncio.create_task(_read_into(inbox, call))
        reading.add_done_callback(inbox.put_nowait)

        def report_silence() -> None:
            if inbox.empty():
                inbox.put_nowait(None)

        try:
            while True:
                alarm = self._loop.call_later(silence, report_silence)
                try:
                    item = await inbox.get()
                finally:
                    alarm.cancel()
                if item is None:
                    raise _silence()
                if item is reading:
                    reading.result()
                    return
                inbox.task_done()
                yield item
        except grpc.RpcError as error:
            raise refusal_from(error) from None
        finally:
            reading.cancel()
            call.cancel()

    async def sleep(self, seconds: float, *, reconnecting: bool) -> None:
        await asyncio.sleep(seconds)
