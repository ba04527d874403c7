"""What a call remembers from one attempt to the next."""

import random
import time

from tictactoe._refusal import Refusal, is_outage, was_not_sent


class Attempts:
    def __init__(self, timeout: float, writes: bool = False) -> None:
        self.end = time.monotonic() + timeout
        self.doubt: Refusal | None = None
        """The failure of the last attempt at a write that may have had its effect."""
        self.writes = writes
        self.repeats = True
        self._longest_pause = 0.02

    def left(self) -> float:
        return max(0.001, self.end - time.monotonic())

    def next_pause(self) -> float | None:
        """Pauses are random, and double up to 0.5 s. None if there is to be no further attempt."""
        pause = self._longest_pause * random.uniform(0.5, 1)
        self._longest_pause = min(2 * self._longest_pause, 0.5)
        return pause if self.repeats and pause + 0.05 < self.left() else None

    def note(self, refusal: Refusal) -> None:
        if self.writes and is_outage(refusal) and not was_not_sent(refusal):
            self.doubt = refusal
