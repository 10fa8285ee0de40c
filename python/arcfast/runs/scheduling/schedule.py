"""The order in which tasks start, and each one's share of a deadline."""

import math
from collections import deque
from collections.abc import Iterable
from time import monotonic
from typing import NamedTuple

from arcfast.tasks import Puzzle

# A second try repeats the work of the first, so its share must be this many times as long.
_LEAST_GROWTH = 1.25


class Assignment(NamedTuple):
    """A task to start now."""

    puzzle: Puzzle
    share: float | None  # seconds
    search_only: bool = False  # whether it must stop before its first model call


class Schedule:
    """Starts every task once. Time left over then goes to those that their share cut short.

    With `searches_first` and a deadline, no model is called until every task has had its search.
    """

    def __init__(
        self, puzzles: Iterable[Puzzle], ends: float, *, searches_first: bool = False
    ) -> None:
        self._waiting = deque(puzzles)
        self._cut_short: list[tuple[float, Puzzle]] = []
        self._ends = ends  # by time.monotonic; infinite without a deadline
        self._searches_left = len(self._waiting) if searches_first and math.isfinite(ends) else 0

    def __bool__(self) -> bool:
        return bool(self._waiting or self._cut_short)

    @property
    def search_only(self) -> bool:
        """Whether search-only assignments are waiting or running."""
        return self._searches_left > 0

    def ended(self, assignment: Assignment) -> None:
        self._searches_left -= assignment.search_only

    def cut_short(self, puzzle: Puzzle, seconds: float) -> None:
        """Notes a task whose share ran out after `seconds`."""
        self._cut_short.append((seconds, puzzle))

    def next_assignment(self, concurrency: int) -> Assignment | None:
        """The next task, where `concurrency` tasks run at once; None if none is worth starting."""
        left = self._ends - monotonic()
        if left <= 0:
            self._waiting.clear()
            self._searches_left = 0
        if not self._waiting and not self.search_only:
            self._queue_second_tries(left, concurrency)
        if not self._waiting:
            return None
        share = _share(left, len(self._waiting), concurrency)
        return Assignment(
            self._waiting.popleft(), share if math.isfinite(share) else None, self.search_only
        )

    def _queue_second_tries(self, left: float, concurrency: int) -> None:
        for seconds, puzzle in sorted(self._cut_short, key=lambda pair: pair[0]):
            if _share(left, len(self._waiting) + 1, concurrency) > _LEAST_GROWTH * seconds:
                self._waiting.append(puzzle)
        self._cut_short.clear()


def _share(left: float, tasks: int, concurrency: int) -> float:
    return left / math.ceil(tasks / concurrency)
