"""Bounds how many calls are under way, and how long each attempt may take."""

import threading
import time
from collections import OrderedDict
from collections.abc import Awaitable, Callable
from typing import Protocol

SILENCE_SECONDS = 3
"""How long a healthy server may take to answer."""

_STUCK_SECONDS = 0.25


class Signal(Protocol):
    def set(self) -> None: ...
    def wait(self, seconds: float) -> Awaitable[None]: ...


class Slot:
    """One call's claim."""

    sent = 0.0


class Slots:
    """A semaphore that serves calls in the order in which they came. It is thread-safe.

    A call loses its slot if it is stuck: it has waited for a while, and a call that was sent later
    has been answered. So calls to one silent server leave room for the others, while a service that
    is slow for everyone gets no more than `count` calls.
    """

    def __init__(self, count: int, new_signal: Callable[[], Signal]) -> None:
        self._count = count
        self._new_signal = new_signal
        self._lock = threading.Lock()
        self._holders: OrderedDict[Slot, None] = OrderedDict()
        self._queue: OrderedDict[Slot, Signal] = OrderedDict()
        self._newest_answered = 0.0
        self._latency = 0.0
        self.patience: float = SILENCE_SECONDS
        """The seconds for an attempt. They grow when all calls are slow, as retries add load."""

    async def take(self, slot: Slot, end: float) -> bool:
        """Waits until `end` at most, unless the slot is held. Call `release` even if it fails."""
        with self._lock:
            if slot in self._holders or len(self._holders) < self._count:
                self._hold(slot)
                return True
            signal = self._queue[slot] = self._new_signal()
            self._hand_out()
        while slot in self._queue:
            if (left := end - time.monotonic()) <= 0:
                return False
            # Those who wait look for stuck calls, each less often in a long queue.
            await signal.wait(min(left, _STUCK_SECONDS * (1 + len(self._queue) / self._count)))
            if slot in self._queue:
                with self._lock:
                    self._hand_out()
        return True

    def note(self, slot: Slot, *, answered: bool) -> None:
        """Learns from an attempt that was answered, or that ran out of time."""
        with self._lock:
            if slot.sent >= self._newest_answered:
                self._latency = time.monotonic() - slot.sent
                self.patience = max(SILENCE_SECONDS, 3 * self._latency)
                if answered:
                    self._newest_answered = slot.sent

    def release(self, slot: Slot) -> None:
        with self._lock:
            self._holders.pop(slot, None)
            if self._queue:
                self._queue.pop(slot, None)
                self._hand_out()

    def _hold(self, slot: Slot) -> None:
        slot.sent = time.monotonic()
        self._holders[slot] = None
        self._holders.move_to_end(slot)

    def _hand_out(self) -> None:
        while self._queue:
            if len(self._holders) >= self._count:
                oldest = next(iter(self._holders))
                if oldest.sent >= self._newest_answered:
                    return
                if time.monotonic() - oldest.sent <= max(_STUCK_SECONDS, 3 * self._latency):
                    return
                del self._holders[oldest]
            # In this order, because a caller that is no longer queued goes on without the lock.
            slot = next(iter(self._queue))
            self._hold(slot)
            self._queue.pop(slot).set()
