"""The two clients. Their methods are generated from the protos, and end up here."""

from collections.abc import AsyncGenerator, Awaitable, Callable, Generator
from typing import Any, TypeVar

from google.protobuf.message import Message

from tictactoe._calls import call
from tictactoe._channel import Tls
from tictactoe._connection import Connection, Token
from tictactoe._generated.methods import AsyncMethods, Methods
from tictactoe._transports import AsyncTransport, BlockingTransport
from tictactoe._watches import follow

T = TypeVar("T")


def _positive(name: str, value: float) -> float:
    if not 0 < value < 2**31:
        raise ValueError(f"{name} must be above 0 and below 2**31, but is {value}")
    return value


def _connect(
    transport: type[BlockingTransport | AsyncTransport],
    address: str,
    token: Token,
    tls: Tls | None,
    timeout: float,
    max_calls: int,
) -> Connection:
    if not address or address.startswith(("http://", "https://")):
        raise ValueError(f"the address must look like localhost:50051, but is {address!r}")
    if tls is not None and not isinstance(tls, Tls):
        raise TypeError(f"tls must be a tictactoe.Tls, but is a {type(tls).__name__}")
    _positive("max_calls", max_calls)
    return Connection(transport, address, token, tls, _positive("timeout", timeout), max_calls)


def _call(connection: Connection, request: Message, timeout: float | None) -> Awaitable[Any]:
    seconds = connection.timeout if timeout is None else _positive("timeout", timeout)
    return call(connection, request, seconds)


def _finish(awaitable: Awaitable[T]) -> T:
    """Runs a coroutine that never suspends, because all that it awaits is a blocking transport."""
    try:
        next(awaitable.__await__())
    except StopIteration as finished:
        result: T = finished.value
        return result
    raise AssertionError("a blocking call was suspended")


class Client(Methods):
    """A blocking client of the service at an address like "localhost:50051". It is thread-safe.

    A write gets a `request_id` if it has none. Every call is retried while the service is
    unavailable, for up to `timeout` seconds, and raises a `Refusal` if it fails. At most
    `max_calls` calls are under way at once, while the others wait. It connects at its first call,
    so it may be made before a fork.

    `token` is an API key or a seat token. If it is a function, it is called for the first token,
    and again whenever the server refuses the last.
    """

    def __init__(
        self,
        address: str,
        *,
        token: str | Callable[[], str] | None = None,
        tls: Tls | None = None,
        timeout: float = 10,
        max_calls: int = 64,
    ) -> None:
        self._connection = _connect(BlockingTransport, address, token, tls, timeout, max_calls)

    def close(self) -> None:
        """Closes the connection. Calls and watches that are under way raise a `Refusal`."""
        _finish(self._connection.close())

    def __enter__(self) -> "Client":
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _call(self, request: Message, timeout: float | None) -> Any:
        return _finish(_call(self._connection, request, timeout))

    def _follow(self, request: Message) -> Generator[Any, None, None]:
        messages = follow(self._connection, request)
        try:
            while True:
                yield _finish(anext(messages))
        except StopAsyncIteration:
            return
        finally:
            _finish(messages.aclose())


class AsyncClient(AsyncMethods):
    """`Client` for asyncio. Its `token` may also be a coroutine function.

    Any event loop may use it. Each gets its own connection, and its own `max_calls`.
    """

    def __init__(
        self,
        address: str,
        *,
        token: Token = None,
        tls: Tls | None = None,
        timeout: float = 10,
        max_calls: int = 64,
    ) -> None:
        self._connection = _connect(AsyncTransport, address, token, tls, timeout, max_calls)

    async def close(self) -> None:
        """Closes the connection, and cancels the calls and watches that are under way."""
        await self._connection.close()

    async def __aenter__(self) -> "AsyncClient":
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self.close()

    def _call(self, request: Message, timeout: float | None) -> Any:
        return _call(self._connection, request, timeout)

    def _follow(self, request: Message) -> AsyncGenerator[Any, None]:
        return follow(self._connection, request)
