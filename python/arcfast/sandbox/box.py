"""The public face of the sandbox: splits work into batches and shares them among the workers."""

import math
import os
import threading
import time
import weakref
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from contextlib import closing, suppress
from contextvars import copy_context
from itertools import chain, islice
from operator import length_hint
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from arcfast import _core
from arcfast.errors import InputError
from arcfast.sandbox.batch import Batch, Slot
from arcfast.sandbox.job import PackedTask
from arcfast.sandbox.process import SandboxError, WorkerProcess
from arcfast.sandbox.records import Outcome

_LARGEST_BATCH = 128  # evaluations, each of one program on one task
_BATCHES_PER_WORKER = 2  # at least, where the work allows, so that slow programs spread out
_BATCHES_AHEAD = 16  # per worker; it bounds what `stream` holds while its reader or a batch lags
_PEEK_SECONDS = 0.02  # how often a slow batch hands over what it has
_LONGEST_TIMEOUT = 86_400
_LEAST_MEMORY = 512 << 20  # Python and its libraries take some 300 MB of address space


class Sandbox:
    """Runs Python programs that define `transform(grid)`, confined and kept apart from each other.

    `timeout` is the seconds allowed for one call, and `memory` the bytes of address space for one
    worker. There is a worker for each core by default; each starts when it is first needed. Threads
    may share a sandbox.
    """

    def __init__(
        self, timeout: float = 10, workers: int | None = None, memory: int = 2 << 30
    ) -> None:
        if obstacle := _core.confinement_obstacle():
            raise SandboxError(f"generated code cannot run here: {obstacle}")
        if not 0 < timeout <= _LONGEST_TIMEOUT:
            raise InputError(f"timeout must be above 0 and at most a day, not {timeout} seconds")
        if workers is not None and workers < 1:
            raise InputError(f"workers must be at least 1, not {workers}")
        if memory < _LEAST_MEMORY:
            raise InputError(f"memory must be at least {_LEAST_MEMORY} bytes, not {memory}")
        self.timeout = timeout
        self.workers = workers or len(os.sched_getaffinity(0))
        self._idle = [
            Slot(
                WorkerProcess(timeout, int(memory), False),
                WorkerProcess(timeout, int(memory), True),
            )
            for _ in range(self.workers)
        ]
        # These threads wait on the workers, so that an interrupt never cuts an exchange in two.
        self._threads = ThreadPoolExecutor(self.workers, thread_name_prefix="arcfast-sandbox")
        self._owner = os.getpid()
        self._closed = False
        self._end_workers = weakref.finalize(self, _end_workers, self._idle.copy(), self._owner)

    def run(
        self,
        sources: Iterable[str],
        grids: Iterable[ArrayLike],
        *,
        fresh: bool = False,
        seconds: float = math.inf,
        stop: threading.Event | None = None,
    ) -> list[list[Outcome]]:
        """Each program on each grid, as `outcomes[program][grid]`.

        With `fresh`, every program gets a worker that has run nothing else. Once `seconds` have
        passed or `stop` is set, every outcome that is still missing is marked `cut_short`.
        """
        with closing(
            self.stream(sources, [grids], fresh=fresh, seconds=seconds, stop=stop)
        ) as rows:
            return list(rows)

    def stream(
        self,
        sources: Iterable[str],
        tasks: Iterable[Iterable[ArrayLike]],
        *,
        fresh: bool = False,
        seconds: float = math.inf,
        stop: threading.Event | None = None,
    ) -> Generator[list[Outcome], None, None]:
        """Each program on each task's grids, in the order of `product(sources, tasks)`.

        Sources are read as they are needed, and memory does not grow with their number.
        """
        if isinstance(sources, str):
            raise TypeError("sources must be a list of programs, not one string")
        packed = [[_pack(grid) for grid in grids] for grids in tasks]
        abandoned, end = threading.Event(), time.monotonic() + seconds

        def over() -> bool:
            if time.monotonic() >= end or (stop and stop.is_set()):
                abandoned.set()
            return abandoned.is_set()

        pending: deque[tuple[Batch, Future[None]]] = deque()
        most = _BATCHES_AHEAD * self.workers
        try:
            for share in self._split(sources, packed, fresh):
                self._check_open()
                batch = Batch(*share, self.timeout, fresh)
                running = self._threads.submit(
                    copy_context().run, self._run_batch, batch, abandoned
                )
                pending.append((batch, running))
                while len(pending) > most or (pending and pending[0][1].done()):
                    yield from _rows(*pending.popleft(), over)
            while pending:
                yield from _rows(*pending.popleft(), over)
        except CancelledError:
            raise SandboxError("the sandbox was closed") from None
        finally:
            abandoned.set()

    def close(self) -> None:
        """Ends the workers. Calls in other threads raise `SandboxError`."""
        self._closed = True
        self._threads.shutdown(cancel_futures=True)
        self._end_workers()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _check_open(self) -> None:
        if self._closed:
            raise SandboxError("the sandbox was closed")
        if os.getpid() != self._owner:
            raise SandboxError("a sandbox does not survive a fork; make one in each process")

    def _split(
        self, sources: Iterable[str], tasks: list[PackedTask], fresh: bool
    ) -> Iterator[tuple[list[str], list[PackedTask]]]:
        """Many programs on all the tasks, or one program on some of them."""
        evaluations = length_hint(sources, _LARGEST_BATCH**2) * len(tasks)
        even = (
            evaluations // (_BATCHES_PER_WORKER * self.workers) if self.workers > 1 else evaluations
        )
        size = 1 if fresh else max(1, min(_LARGEST_BATCH, even))
        remaining = iter(sources)
        while tasks and (programs := list(islice(remaining, max(1, size // len(tasks))))):
            if not all(isinstance(program, str) for program in programs):
                raise TypeError("each program must be a string of Python source")
            for first in range(0, len(tasks), size):
                yield programs, tasks[first : first + size]

    def _run_batch(self, batch: Batch, abandoned: threading.Event) -> None:
        slot = self._idle.pop()
        try:
            batch.run(slot, lambda: self._closed or abandoned.is_set())
        finally:
            self._idle.append(slot)


def _rows(batch: Batch, running: Future[None], over: Callable[[], bool]) -> Iterator[list[Outcome]]:
    while not over():
        with suppress(TimeoutError):
            running.result(_PEEK_SECONDS)
            break
        yield from batch.take()
    yield from batch.cut_short()


def _pack(grid: ArrayLike) -> tuple[tuple[int, ...], bytes]:
    try:
        array = np.asarray(grid)
    except ValueError:
        raise InputError("a grid's rows must be equally long") from None
    if array.ndim != 2 or array.dtype.kind not in "biu":
        raise InputError(f"a grid must be 2-D and of integers, not {array.ndim}-D {array.dtype}")
    return array.shape, array.astype(np.int64).tobytes()


def _end_workers(slots: list[Slot], owner: int) -> None:
    if os.getpid() == owner:
        for worker in chain.from_iterable(slots):
            worker.close()
