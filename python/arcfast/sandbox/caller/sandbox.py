"""`Sandbox`, which splits work into batches and shares them among the workers."""

import math
import os
import threading
import time
import weakref
from collections import deque
from collections.abc import Generator, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing, suppress
from contextvars import copy_context
from itertools import islice
from operator import length_hint
from typing import Any, Self

from numpy.typing import ArrayLike

from arcfast import _core
from arcfast.errors import InputError
from arcfast.sandbox.caller.batch import Batch, Options
from arcfast.sandbox.caller.interpreter import Host, Interpreter
from arcfast.sandbox.caller.pool import Pool
from arcfast.sandbox.caller.process import TICK_SECONDS, Cancelled, ForkServer, SandboxError
from arcfast.sandbox.records import Outcome, PackedGrid, pack_input
from arcfast.search import WORK_PER_EFFORT

_LARGEST_BATCH = 128  # evaluations, each of one program on one task
_MOST_BATCH_BYTES = 2 << 20  # of the inputs of those evaluations, unless one alone has more
_BATCHES_PER_WORKER = 2  # at least, where the work allows, so that slow programs spread out
_BATCHES_AHEAD = 16  # per worker; it bounds what `stream` holds while its reader or a batch lags
_SOURCES_IF_UNKNOWN = _LARGEST_BATCH**2  # so that a generator gets full batches
_LONGEST_TIMEOUT = 24 * 3600
_LEAST_MEMORY = 512 << 20  # Python and its libraries take some 300 MB of address space
_CONVERSATION_CPU_SECONDS = 4 * 3600  # a backstop for when the caller is suspended
_MOST_SEARCHES = 4  # at once, in all the interpreters, since each takes hundreds of megabytes
_ONE_STRING = "sources must be a list of programs, not one string"


class Sandbox:
    """Runs Python programs that define `transform(grid)`, confined and kept apart from each other.

    `timeout` is the seconds allowed for one call, and `memory` the bytes of address space for one
    worker. There is a worker for each core by default; each starts when it is first needed. Threads
    may share a sandbox, and a copy in another process, by fork or pickle, starts its own workers.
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
        self.timeout, self.memory = timeout, int(memory)
        self.workers = workers or len(os.sched_getaffinity(0))
        self._closed = False
        self._set_up()
        _sandboxes.add(self)

    def run(
        self,
        sources: Iterable[str],
        grids: Iterable[ArrayLike],
        *,
        fresh: bool = False,
        printed: bool = False,
        seconds: float = math.inf,
        stop: threading.Event | None = None,
    ) -> list[list[Outcome]]:
        """Each program on each grid, as `outcomes[program][grid]`.

        With `fresh`, every program gets a worker that has run nothing else. With `printed`, each
        outcome keeps what the call printed. Once `seconds` have passed or `stop` is set, every
        outcome that is still missing is marked `cut_short`.
        """
        tasks = [list(map(pack_input, grids))]
        programs = _as_programs(sources)
        if len(programs) > 1 and self.workers > 1:
            with closing(self._stream(programs, tasks, fresh, printed, seconds, stop)) as rows:
                return list(rows)
        # With nothing to do side by side, a thread would only add the time of handing over.
        options = Options(self.timeout, fresh, printed, self._cancellation(seconds, stop))
        shares = self._split(programs, tasks, fresh) if len(programs) > 1 else [(programs, tasks)]
        outcomes = []
        for share in shares:
            batch = Batch(*share, options)
            self._pool.run(batch, options.cancelled)
            outcomes += batch.take_all()
        self._check_open()
        return outcomes

    def stream(
        self,
        sources: Iterable[str],
        tasks: Iterable[Iterable[ArrayLike]],
        *,
        fresh: bool = False,
        printed: bool = False,
        seconds: float = math.inf,
        stop: threading.Event | None = None,
    ) -> Generator[list[Outcome], None, None]:
        """Each program on each task's grids, in the order of `product(sources, tasks)`.

        Sources are read as they are needed, and memory does not grow with their number.
        """
        if isinstance(sources, str):
            raise TypeError(_ONE_STRING)
        packed = [[pack_input(grid) for grid in grids] for grids in tasks]
        return self._stream(sources, packed, fresh, printed, seconds, stop)

    def interpreter(
        self,
        examples: Iterable[Sequence[ArrayLike]],
        test_inputs: Iterable[ArrayLike],
        *,
        work: int = WORK_PER_EFFORT,
        without: Iterable[str] = (),
    ) -> Interpreter:
        """A live interpreter on these (input, output) pairs and grids, in a process of its own.

        `work` bounds each call of `search` in it, and `without` names components to skip.
        """
        self._check_open()
        host = Host(self._cell_server, self._search_permits, self._run_fresh, self._cancellation)
        return Interpreter(host, examples, test_inputs, work, without)

    def close(self) -> None:
        """Ends the workers and interpreters. Calls in other threads raise `SandboxError`."""
        self._closed = True
        self._threads.shutdown()
        self._pool.drain()
        self._end_workers()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __reduce__(self) -> tuple[Any, ...]:
        return Sandbox, (self.timeout, self.workers, self.memory)

    def _set_up(self) -> None:
        self._pool = Pool(self.workers, self.timeout, self.memory)
        self._cell_server = ForkServer("cells", self.memory, _CONVERSATION_CPU_SECONDS)
        cores = len(os.sched_getaffinity(0))
        self._search_permits = threading.Semaphore(min(cores, _MOST_SEARCHES))
        self._threads = ThreadPoolExecutor(self.workers, thread_name_prefix="arcfast-sandbox")
        owned = (self._pool, self._cell_server)
        self._end_workers = weakref.finalize(self, _close_all, owned, os.getpid())

    def _check_open(self) -> None:
        if self._closed:
            raise SandboxError("the sandbox was closed")

    def _cancellation(self, seconds: float, stop: threading.Event | None) -> Cancelled:
        """For a call that starts now: a function that tells whether it should end."""
        end = time.monotonic() + seconds
        return lambda: self._closed or time.monotonic() >= end or bool(stop and stop.is_set())

    def _run_fresh(
        self, source: str, grids: list[PackedGrid], cancelled: Cancelled
    ) -> list[Outcome]:
        batch = Batch([source], [grids], Options(self.timeout, True, False, cancelled))
        self._pool.run(batch, cancelled)
        return batch.take_all()[0]

    def _stream(
        self,
        sources: Iterable[str],
        tasks: list[list[PackedGrid]],
        fresh: bool,
        printed: bool,
        seconds: float,
        stop: threading.Event | None,
    ) -> Generator[list[Outcome], None, None]:
        abandoned, expired = False, self._cancellation(seconds, stop)

        def cancelled() -> bool:
            nonlocal abandoned
            abandoned = abandoned or expired()
            return abandoned

        options = Options(self.timeout, fresh, printed, cancelled)
        pending: deque[tuple[Batch, Future[None]]] = deque()
        most = _BATCHES_AHEAD * self.workers
        try:
            for share in self._split(sources, tasks, fresh):
                self._check_open()
                batch = Batch(*share, options)
                running = self._threads.submit(copy_context().run, self._pool.run, batch, cancelled)
                pending.append((batch, running))
                while len(pending) > most or (pending and pending[0][1].done()):
                    yield from self._rows(*pending.popleft(), cancelled)
            while pending:
                yield from self._rows(*pending.popleft(), cancelled)
        finally:
            abandoned = True

    def _rows(
        self, batch: Batch, running: Future[None], cancelled: Cancelled
    ) -> Iterator[list[Outcome]]:
        while not cancelled():
            with suppress(TimeoutError):
                running.result(TICK_SECONDS)
                break
            yield from batch.take()
        self._check_open()
        yield from batch.take_all()

    def _split(
        self, sources: Iterable[str], tasks: list[list[PackedGrid]], fresh: bool
    ) -> Iterator[tuple[list[str], list[list[PackedGrid]]]]:
        """Many programs on all the tasks, or one program on some of them."""
        evaluations = length_hint(sources, _SOURCES_IF_UNKNOWN) * len(tasks)
        least_batches = _BATCHES_PER_WORKER * self.workers if self.workers > 1 else 1
        even = evaluations // least_batches
        largest = max((sum(len(cells) for *_, cells in task) for task in tasks), default=0)
        fitting = _MOST_BATCH_BYTES // max(1, largest)
        size = 1 if fresh else max(1, min(_LARGEST_BATCH, even, fitting))
        remaining = iter(sources)
        while tasks and (programs := list(islice(remaining, max(1, size // len(tasks))))):
            for first in range(0, len(tasks), size):
                yield _as_programs(programs), tasks[first : first + size]


def _as_programs(sources: Iterable[str]) -> list[str]:
    if isinstance(sources, str):
        raise TypeError(_ONE_STRING)
    programs = list(sources)
    for program in programs:
        if not isinstance(program, str):
            raise TypeError("each program must be a string of Python source")
    return programs


def _close_all(owned: Iterable[Pool | ForkServer], owner: int) -> None:
    if os.getpid() == owner:
        for each in owned:
            each.close()


def _after_fork() -> None:
    for sandbox in _sandboxes:
        sandbox._set_up()


_sandboxes: weakref.WeakSet[Sandbox] = weakref.WeakSet()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_after_fork)
