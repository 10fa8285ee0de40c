"""One core's worth of workers: one that lasts, and forks that each run a single task."""

import math
from typing import Final

from arcfast.sandbox.caller.process import Cancelled, ForkServer, WorkerProcess

# The CPU limit is a backstop for when the caller is suspended, and covers a worker's whole life.
_SPARE_CPU_SECONDS = 60
_KINDS: Final = ("plain", "scipy")  # indexed by whether a program needs SciPy


class WorkerSet:
    """It has two fork servers, because one that holds SciPy is much slower to start and to fork."""

    def __init__(self, timeout: float, memory: int) -> None:
        cpu_seconds = math.ceil(timeout) + _SPARE_CPU_SECONDS
        self._servers = [ForkServer(kind, memory, cpu_seconds) for kind in _KINDS]
        self._shared: list[WorkerProcess | None] = [None, None]

    def shared(self, scipy: bool, cancelled: Cancelled) -> WorkerProcess | None:
        worker = self._shared[scipy]
        if worker and worker.alive and worker.has_died():
            worker.kill()
        if not (worker and worker.alive):
            worker = self._shared[scipy] = self.fresh(scipy, cancelled)
        return worker

    def fresh(self, scipy: bool, cancelled: Cancelled) -> WorkerProcess | None:
        return self._servers[scipy].fork(cancelled)

    def close(self) -> None:
        for worker in filter(None, self._shared):
            worker.kill()
        for server in self._servers:
            server.close()
