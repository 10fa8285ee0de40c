"""The limits on one task, and how they stop its search."""

import math
import threading
import time

from arcfast.solver.result import StopReason
from arcfast.solver.settings import Settings


class Stop(Exception):
    """Ends a task's search wherever it is. The runner answers with what has been found."""

    def __init__(self, reason: StopReason, detail: str = "") -> None:
        super().__init__(reason, detail)
        self.reason, self.detail = reason, detail


class Limits:
    """Counts time, calls and evaluations. A limit stops a search and never shapes it."""

    def __init__(
        self, settings: Settings, share: float | None, interrupt: threading.Event | None
    ) -> None:
        self.calls = 0
        self.evaluations = 0
        self._started = time.monotonic()
        self._max_calls = settings.max_calls
        counted = settings.model is None and settings.time is None
        self._max_evaluations = settings.native.evaluations if counted else math.inf
        self._seconds, self.time_reason = min(
            (settings.time or math.inf, StopReason.TIME),
            (math.inf if share is None else share, StopReason.DEADLINE),
        )
        self._interrupt = interrupt
        self._halted: Stop | None = None

    @property
    def elapsed(self) -> float:
        return time.monotonic() - self._started

    @property
    def remaining(self) -> float:
        """Seconds left; infinite without a time limit."""
        return max(0.0, self._seconds - self.elapsed)

    def patience(self) -> float:
        """Seconds that a wait may still last; 0 once the task is interrupted."""
        return 0.0 if self._interrupt is not None and self._interrupt.is_set() else self.remaining

    def take_calls(self, wanted: int) -> int:
        """How many of the next `wanted` model calls may be made, replayed ones included."""
        self.check()
        left = wanted if self._max_calls is None else self._max_calls - self.calls
        if left < wanted:
            self.halt(StopReason.CALLS)
        granted = min(wanted, left)
        self.calls += granted
        return granted

    def take_evaluations(self, wanted: int) -> bool:
        """Whether that many native programs may be tried. The last brood may overshoot."""
        self._halt_if_over()
        if self.evaluations >= self._max_evaluations:
            self.halt(StopReason.EVALUATIONS)
        if not self._halted:
            self.evaluations += wanted
        return not self._halted

    def halt(self, reason: StopReason, detail: str = "") -> None:
        """Stops the search at the next check, so that a step cut short is still scored."""
        self._halted = self._halted or Stop(reason, detail)

    def check_halted(self) -> None:
        if self._halted:
            raise self._halted

    def check(self) -> None:
        """Raises Stop if no new step may begin."""
        self._halt_if_over()
        self.check_halted()

    def _halt_if_over(self) -> None:
        if self._interrupt is not None and self._interrupt.is_set():
            self.halt(StopReason.INTERRUPTED)
        if not self.remaining:
            self.halt(self.time_reason)
