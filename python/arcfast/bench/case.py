"""What a benchmark is. `arcfast bench` and benchmarks/ run the same cases."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np

from arcfast.errors import ArcfastError

Run: TypeAlias = Callable[[], Any]


def same(ours: Any, theirs: Any) -> bool:
    """Equal numbers, arrays or None, or sequences of those; floats to rounding."""
    if isinstance(ours, list | tuple):
        return len(ours) == len(theirs) and all(map(same, ours, theirs))
    if ours is None or theirs is None:
        return ours is theirs
    if np.shape(ours) != np.shape(theirs):
        return False
    if np.asarray(ours).dtype.kind == "f":
        return bool(np.allclose(ours, theirs, rtol=1e-5, atol=1e-6))
    return bool(np.array_equal(ours, theirs))


def _result(run: Run) -> Any:
    result = run()
    return list(result) if isinstance(result, Iterator) else result


@dataclass(frozen=True)
class Rival:
    """A peer, or a limit such as only reading the input."""

    name: str
    """Of rivals that share a name, the fastest is reported."""
    run: Run
    agrees: Callable[[Any, Any], bool] | None = same
    """Compares our result with its own. None where it computes something else."""
    is_limit: bool = False
    """Whether it bounds our speed, which is then given as a share of its own."""


def limit(name: str, run: Run) -> Rival:
    return Rival(name, run, agrees=None, is_limit=True)


@dataclass(frozen=True)
class Contest:
    """Our code and its rivals, ready to run on the same input."""

    ours: Run
    rivals: Sequence[Rival] = ()
    items: int = 1
    """How many grids, programs or steps one run handles. Times are reported for each."""

    def check(self) -> None:
        """Runs everything once, which also warms it up, and compares the results."""
        ours = _result(self.ours)
        for rival in self.rivals:
            theirs = _result(rival.run)
            if rival.agrees and not rival.agrees(ours, theirs):
                raise ArcfastError(f"arcfast and {rival.name} give different results")


@dataclass(frozen=True)
class Case:
    """One kind of work on one kind of input."""

    work: str
    data: str
    prepare: Callable[[ExitStack], Contest]
    """Does all the set-up, heavy imports too. The stack is closed after the timing."""
    part: str = ""
    """Cases that differ only in this share a row: their geometric mean, and the worst."""
    main: bool = False
    """Whether it is in the short table that `arcfast bench` prints by default."""

    @property
    def name(self) -> str:
        return ", ".join(filter(None, (self.work, self.part, self.data)))
