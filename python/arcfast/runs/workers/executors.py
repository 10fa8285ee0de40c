"""What a run needs of its workers, and the choice between local ones and a cluster's."""

import os
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import closing
from typing import Any, Protocol, TypeVar

from arcfast import timing
from arcfast.runs.workers.futures import then

T = TypeVar("T")


class Workers(Protocol):
    """The solver's executor, and what a run needs to know of it."""

    @property
    def slots(self) -> int:
        """How many jobs can run at this moment."""

    def submit(self, job: Callable[..., T], /, *arguments: Any) -> Future[T]: ...

    def close(self) -> None:
        """Abandons unfinished jobs, promptly."""


class ProfiledWorkers:
    """Brings each job's spans back to this process."""

    def __init__(self, workers: Workers) -> None:
        self._workers = workers

    @property
    def slots(self) -> int:
        return self._workers.slots

    def submit(self, job: Callable[..., T], /, *arguments: Any) -> Future[T]:
        def adopt_spans(outcome: tuple[T, list[timing.Span]]) -> T:
            value, spans = outcome
            timing.adopt(spans)
            return value

        return then(self._workers.submit(timing.collect, job, *arguments), adopt_spans)

    def close(self) -> None:
        self._workers.close()


def slots_for(workers: Workers, jobs: int | None) -> int:
    """How many jobs may run at once under `--jobs`."""
    return min(workers.slots, jobs) if jobs else workers.slots


def open_workers(jobs: int | None = None, cluster: str | None = None) -> closing[Workers]:
    """A Dask cluster's workers, or up to `jobs` local ones: by default, one for each core."""
    if cluster:
        from arcfast.runs.workers.cluster import Cluster

        return closing(Cluster(cluster))
    from arcfast.runs.workers.pool import Pool

    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return closing(Pool(min(jobs or cores or 1, cores or 1)))
