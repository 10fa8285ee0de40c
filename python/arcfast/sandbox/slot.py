"""One core's worth of workers: one that lasts, and forks that each run a single task."""

import math
from collections.abc import Callable

from arcfast.sandbox.process import Parent, WorkerProcess

# The CPU limit is a backstop for when the caller is suspended, and covers a worker's whole life.
_SPARE_CPU_SECONDS = 60


class Slot:
    """It has two parents, because one that holds SciPy takes much longer to start and to fork."""

    def __init__(self, timeout: float, memory: int) -> None:
        cpu_seconds = math.ceil(timeout) + _SPARE_CPU_SECONDS
        self._parents = (Parent("plain", memory, cpu_seconds), Parent("scipy", memory, cpu_seconds))
        self._shared: list[WorkerProcess | None] = [None, None]

    def shared(self, scipy: bool, over: Callable[[], bool]) -> WorkerProcess | None:
        worker = self._shared[scipy]
        if worker and worker.alive and worker.has_died():
            worker.kill()
        if not (worker and worker.alive):
            worker = self._shared[scipy] = self.fresh(scipy, over)
        return worker

    def fresh(self, scipy: bool, over: Callable[[], bool]) -> WorkerProcess | None:
        return self._parents[scipy].fork(over)

    def close(self) -> None:
        for worker in filter(None, self._shared):
            worker.kill()
        for parent in self._parents:
            parent.close()
