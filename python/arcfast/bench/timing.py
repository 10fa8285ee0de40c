"""Times a case: every contestant in turn, several times over, keeping each one's best."""

import gc
import math
import time
from contextlib import ExitStack
from dataclasses import dataclass

from arcfast.bench.case import Case, Run
from arcfast.errors import ArcfastError

_SAMPLE_SECONDS = 0.001  # long beside the clock's resolution, and short beside a time slice
_LONG_RUN_SECONDS = 0.05  # from here, warming up changes too little to be worth a second run
_CASE_SECONDS = 0.3
_PART_SECONDS = 0.05  # less, since a row averages many parts
_LEAST_ROUNDS = 3


@dataclass(frozen=True)
class RivalTime:
    name: str
    seconds: float
    ratio: float
    """Its time over ours."""
    is_limit: bool


@dataclass(frozen=True)
class Measurement:
    """Seconds are for each item."""

    work: str
    data: str
    part: str
    seconds: float
    rivals: list[RivalTime]


def _sample(run: Run) -> float:
    """The seconds for one run, out of enough runs to fill a sample."""
    # A short run first would pay for the caches and the heap that the last contestant left.
    start = time.perf_counter()
    run()
    if (elapsed := time.perf_counter() - start) >= _LONG_RUN_SECONDS:
        return elapsed
    start, runs = time.perf_counter(), 0
    while True:
        run()
        runs += 1
        if (elapsed := time.perf_counter() - start) >= _SAMPLE_SECONDS:
            return elapsed / runs


def measure(case: Case) -> Measurement:
    with ExitStack() as stack:
        contest = case.prepare(stack)
        try:
            contest.check()
        except ArcfastError as error:
            raise ArcfastError(f"{case.name}: {error}") from None
        gc.disable()
        stack.callback(gc.enable)
        ours, theirs = math.inf, {rival.name: math.inf for rival in contest.rivals}
        end = time.perf_counter() + (_PART_SECONDS if case.part else _CASE_SECONDS)
        rounds = 0
        while rounds < _LEAST_ROUNDS or time.perf_counter() < end:
            ours = min(ours, _sample(contest.ours))
            for rival in contest.rivals:
                theirs[rival.name] = min(theirs[rival.name], _sample(rival.run))
            rounds += 1
    limits = {rival.name for rival in contest.rivals if rival.is_limit}
    rivals = [
        RivalTime(name, seconds / contest.items, seconds / ours, name in limits)
        for name, seconds in theirs.items()
    ]
    return Measurement(case.work, case.data, case.part, ours / contest.items, rivals)
