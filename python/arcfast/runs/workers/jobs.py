"""What a worker runs, on this machine or a cluster's."""

import pickle
import time
from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import Any, TypeVar

from arcfast.runs.storage.records import PackedResult, pack_result
from arcfast.solver import Settings, solve_task
from arcfast.tasks import Puzzle
from arcfast.timing import span

T = TypeVar("T")

_unpickled: Callable[[bytes], Settings] = lru_cache(maxsize=1)(pickle.loads)  # once for a run


def solve_natively(
    puzzle: Puzzle, settings: bytes, share: float | None, start: Mapping[str, str]
) -> PackedResult:
    """A whole task without a model, ready to be stored. The settings come pickled."""
    started = time.thread_time()
    with span("search", puzzle.id):
        result = solve_task(puzzle, _unpickled(settings), share=share, start=start)
    with span("store", "pack"):
        return pack_result(result, time.thread_time() - started)


def timed(job: Callable[..., T], *arguments: Any) -> tuple[T, float]:
    """The job's value, and the CPU seconds that it took."""
    started = time.thread_time()
    return job(*arguments), time.thread_time() - started
