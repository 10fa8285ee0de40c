"""What a task may spend: time, model calls and native work.

A limit only stops a strategy and never changes its choices, so a higher one continues the same run.
The one exception is a large effort, which `auto` shares out between the search and a swarm.
"""

import math
import threading
import time

from arcfast.solver.result import StopReason
from arcfast.solver.settings import Settings

# Replies that arrive as the time ends have been paid for, so their programs still get a moment.
_LAST_MOMENT = 0.5


def limits_of(settings: Settings) -> dict[str, float | None]:
    """The limits on each task, under the stop reasons that they give; None where none applies."""
    members = settings.strategies
    searches = "search" in members or settings.strategy == "auto"
    breeds = settings.model is None and not {"search", "auto"}.issuperset(members)
    timed = settings.time is not None
    counted = searches and not (timed and searches_alone(settings))
    return {
        StopReason.TIME: settings.time,
        StopReason.CALLS: settings.max_calls if settings.model else None,
        StopReason.EFFORT: settings.search.effort if counted else None,
        StopReason.EVALUATIONS: settings.native.evaluations if breeds and not timed else None,
    }


def searches_alone(settings: Settings) -> bool:
    """Whether the native search has the task's budget to itself, with no model to follow it."""
    return settings.strategy == "search" or (settings.strategy == "auto" and not settings.model)


class Budget:
    """Counts what one task has spent, and remembers the first reason to stop.

    Nothing here raises. Once `stopped` is set, proposers give nothing and every loop ends, so a
    strategy concludes from what it has.
    """

    def __init__(
        self,
        settings: Settings,
        share: float | None = None,
        interrupt: threading.Event | None = None,
        *,
        search_only: bool = False,
    ) -> None:
        """The arguments are those of `solve_task`."""
        self.calls = 0
        self.evaluations = 0
        self.stopped: StopReason | None = None
        self.detail = ""
        self.limits = limits_of(settings)
        self._started = time.monotonic()
        self._time = settings.time or math.inf
        self._share_ends = math.inf if share is None else self._started + share
        self._interrupt, self._search_only = interrupt, search_only
        self._alone = searches_alone(settings)

    @property
    def elapsed(self) -> float:
        return time.monotonic() - self._started

    def remaining(self) -> float:
        """Seconds that any wait may still last: infinite with no limit, and 0 once interrupted."""
        return max(0.0, self._left())

    def for_scoring(self) -> float:
        """Seconds in which to run programs: what remains, or a last moment."""
        left = self._left()
        return max(0.0, left, min(_LAST_MOMENT, left + _LAST_MOMENT))

    def for_search(self) -> float:
        """Seconds for the native search, which leaves half to whatever follows it."""
        if self._alone:
            return self.remaining()
        if self._search_only:  # the model gets another share of the deadline later
            return min(self.remaining(), self._time / 2)
        return self.remaining() / 2

    def exclude_wait(self, seconds: float) -> None:
        """Takes a wait behind other tasks out of `--time`. A deadline does not move."""
        self._started += seconds

    @property
    def interrupted(self) -> bool:
        return self._interrupt is not None and self._interrupt.is_set()

    @property
    def time_reason(self) -> StopReason:
        """Which limit on time comes first."""
        own = self._started + self._time < self._share_ends
        return StopReason.TIME if own else StopReason.DEADLINE

    def stop(self, reason: StopReason, detail: str = "") -> None:
        """Only the first reason is kept."""
        if self.stopped is None:
            self.stopped, self.detail = reason, detail

    def out_of_time(self) -> bool:
        """Whether the time is over; if so, the task is stopped."""
        if self.remaining():
            return False
        self.run_out()
        return True

    def run_out(self) -> None:
        """Stops the task, since a wait was cut short by its time or by an interrupt."""
        early = self.interrupted and time.monotonic() < self._ends
        self.stop(StopReason.INTERRUPTED if early else self.time_reason)

    def allows_step(self) -> bool:
        """Whether new work may begin."""
        return not self.out_of_time() and self.stopped is None

    def grant_calls(self, wanted: int) -> int:
        """How many of `wanted` further calls may be made, replayed ones included.

        Add those that are made to `calls`. With none left, the task is stopped.
        """
        if self._search_only:
            self.stop(StopReason.DEADLINE)
        limit = self.limits[StopReason.CALLS]
        if limit is not None and self.calls >= limit:
            self.stop(StopReason.CALLS)
        if not self.allows_step():
            return 0
        return wanted if limit is None else min(wanted, int(limit) - self.calls)

    def take_evaluations(self, wanted: int) -> bool:
        """Whether that many native programs may be tried. The last may overshoot the limit."""
        limit = self.limits[StopReason.EVALUATIONS] or math.inf
        if self.allows_step() and self.evaluations >= limit:
            self.stop(StopReason.EVALUATIONS)
        if self.stopped is None:
            self.evaluations += wanted
        return self.stopped is None

    @property
    def _ends(self) -> float:
        return min(self._started + self._time, self._share_ends)

    def _left(self) -> float:
        return -math.inf if self.interrupted else self._ends - time.monotonic()
