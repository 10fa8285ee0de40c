"""The order in which tasks start, and each one's share of a deadline."""

import math
from collections import deque
from collections.abc import Iterable
from time import monotonic
from typing import NamedTuple

from arcfast.tasks import Puzzle

# A second go repeats the work of the first, so it is only worth a clearly longer share.
_WORTHWHILE = 1.25


class Turn(NamedTuple):
    puzzle: Puzzle
    share: float | None  # seconds
    free: bool = False  # whether it ends before its first model call


class Schedule:
    """Every task gets a turn. Time left over then goes to those that their share cut short.

    With `free_first` and a deadline, no model is called until every task has had a free turn.
    """

    def __init__(self, puzzles: Iterable[Puzzle], ends: float, *, free_first: bool = False) -> None:
        self._waiting = deque(puzzles)
        self._cut_short: list[tuple[float, Puzzle]] = []
        self._ends = ends  # by time.monotonic; infinite without a deadline
        self._free_turns = len(self._waiting) if free_first and math.isfinite(ends) else 0

    def __bool__(self) -> bool:
        return bool(self._waiting or self._cut_short)

    @property
    def free(self) -> bool:
        """Whether free turns are waiting or running."""
        return self._free_turns > 0

    def ended(self, turn: Turn) -> None:
        self._free_turns -= turn.free

    def cut_short(self, puzzle: Puzzle, seconds: float) -> None:
        self._cut_short.append((seconds, puzzle))

    def next_turn(self, lanes: int) -> Turn | None:
        """The next task, where `lanes` tasks run at once; None if none is worth starting."""
        left = self._ends - monotonic()
        if left <= 0:
            self._waiting.clear()
            self._free_turns = 0
        if not self._waiting and not self.free:
            self._begin_second_goes(left, lanes)
        if not self._waiting:
            return None
        share = _share(left, len(self._waiting), lanes)
        return Turn(self._waiting.popleft(), share if math.isfinite(share) else None, self.free)

    def _begin_second_goes(self, left: float, lanes: int) -> None:
        for seconds, puzzle in sorted(self._cut_short, key=lambda pair: pair[0]):
            if _share(left, len(self._waiting) + 1, lanes) > _WORTHWHILE * seconds:
                self._waiting.append(puzzle)
        self._cut_short.clear()


def _share(left: float, tasks: int, lanes: int) -> float:
    return left / math.ceil(tasks / lanes)
