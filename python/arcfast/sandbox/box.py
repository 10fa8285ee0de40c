"""The public face of the sandbox: splits work into batches and shares them among the workers."""

import math
import os
import threading
import time
import weakref
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing, suppress
from contextvars import copy_context
from itertools import islice
from operator import length_hint
from queue import Empty, SimpleQueue
from typing import Any, Self

from numpy.typing import ArrayLike

from arcfast import _core
from arcfast.errors import InputError
from arcfast.sandbox.batch import Batch, Options
from arcfast.sandbox.interpreter import Interpreter
from arcfast.sandbox.process import TICK_SECONDS, Parent, SandboxError
from arcfast.sandbox.records import Outcome, PackedGrid, pack_input
from arcfast.sandbox.slot import Slot
from arcfast.search import WORK_PER_EFFORT

_LARGEST_BATCH = 128  # evaluations, each of one program on one task
_MOST_BATCH_BYTES = 2 << 20  # of the inputs of those evaluations, unless one alone has more
_BATCHES_PER_WORKER = 2  # at least, where the work allows, so that slow programs spread out
_BATCHES_AHEAD = 16  # per worker; it bounds what `stream` holds while its reader or a batch lags
_LONGEST_TIMEOUT = 86_400
_SECONDS_TO_GIVE_BACK = 5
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
        programs = _checked(sources)
        if len(programs) > 1 and self.workers > 1:
            with closing(self._stream(programs, tasks, fresh, printed, seconds, stop)) as rows:
                return list(rows)
        # With nothing to do side by side, a thread would only add the time of handing over.
        options = Options(self.timeout, fresh, printed, self._limit(seconds, stop))
        outcomes = []
        for share in (
            self._split(programs, tasks, fresh) if len(programs) > 1 else [(programs, tasks)]
        ):
            batch = Batch(*share, options)
            self._run_batch(batch, options.over)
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

        `work` bounds each call of `search` in it, and `without` names parts of the search to skip.
        """
        self._check_open()
        parts = (self._cells, self._search_turns, self._run_fresh, self._limit)
        return Interpreter(*parts, examples, test_inputs, work, without)

    def close(self) -> None:
        """Ends the workers and interpreters. Calls in other threads raise `SandboxError`."""
        self._closed = True
        self._threads.shutdown()
        with self._closing, suppress(Empty):
            while self._slots_open:  # other threads give theirs back within a tick or so
                self._tickets.get(timeout=_SECONDS_TO_GIVE_BACK)
                self._slots_open -= 1
        self._end_workers()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __reduce__(self) -> tuple[Any, ...]:
        return Sandbox, (self.timeout, self.workers, self.memory)

    def _set_up(self) -> None:
        slots = [Slot(self.timeout, self.memory) for _ in range(self.workers)]
        # The slot that was used last is taken first, so the others start only when needed.
        self._idle = slots.copy()
        self._tickets: SimpleQueue[None] = SimpleQueue()  # one for each idle slot
        for _ in slots:
            self._tickets.put(None)
        self._slots_open, self._closing = len(slots), threading.Lock()
        self._cells = Parent("cells", self.memory, _CONVERSATION_CPU_SECONDS)
        cores = len(os.sched_getaffinity(0))
        self._search_turns = threading.Semaphore(min(cores, _MOST_SEARCHES))
        self._threads = ThreadPoolExecutor(self.workers, thread_name_prefix="arcfast-sandbox")
        self._end_workers = weakref.finalize(self, _close_all, [*slots, self._cells], os.getpid())

    def _check_open(self) -> None:
        if self._closed:
            raise SandboxError("the sandbox was closed")

    def _limit(self, seconds: float, stop: threading.Event | None) -> Callable[[], bool]:
        """Tells whether a call that starts now should end."""
        end = time.monotonic() + seconds
        return lambda: self._closed or time.monotonic() >= end or bool(stop and stop.is_set())

    def _run_fresh(
        self, source: str, grids: list[PackedGrid], over: Callable[[], bool]
    ) -> list[Outcome]:
        batch = Batch([source], [grids], Options(self.timeout, True, False, over))
        self._run_batch(batch, over)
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
        abandoned, limit = False, self._limit(seconds, stop)

        def over() -> bool:
            nonlocal abandoned
            abandoned = abandoned or limit()
            return abandoned

        options = Options(self.timeout, fresh, printed, over)
        pending: deque[tuple[Batch, Future[None]]] = deque()
        most = _BATCHES_AHEAD * self.workers
        try:
            for share in self._split(sources, tasks, fresh):
                self._check_open()
                batch = Batch(*share, options)
                running = self._threads.submit(copy_context().run, self._run_batch, batch, over)
                pending.append((batch, running))
                while len(pending) > most or (pending and pending[0][1].done()):
                    yield from self._rows(*pending.popleft(), over)
            while pending:
                yield from self._rows(*pending.popleft(), over)
        finally:
            abandoned = True

    def _rows(
        self, batch: Batch, running: Future[None], over: Callable[[], bool]
    ) -> Iterator[list[Outcome]]:
        while not over():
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
        evaluations = length_hint(sources, _LARGEST_BATCH**2) * len(tasks)
        even = (
            evaluations // (_BATCHES_PER_WORKER * self.workers) if self.workers > 1 else evaluations
        )
        largest = max((sum(len(cells) for *_, cells in task) for task in tasks), default=0)
        fitting = _MOST_BATCH_BYTES // max(1, largest)
        size = 1 if fresh else max(1, min(_LARGEST_BATCH, even, fitting))
        remaining = iter(sources)
        while tasks and (programs := list(islice(remaining, max(1, size // len(tasks))))):
            for first in range(0, len(tasks), size):
                yield _checked(programs), tasks[first : first + size]

    def _run_batch(self, batch: Batch, over: Callable[[], bool]) -> None:
        while not over():
            try:
                self._tickets.get(timeout=TICK_SECONDS)
            except Empty:
                continue
            slot = self._idle.pop()
            try:
                return batch.run(slot)
            finally:
                self._idle.append(slot)
                self._tickets.put(None)
        return None


def _checked(sources: Iterable[str]) -> list[str]:
    if isinstance(sources, str):
        raise TypeError(_ONE_STRING)
    programs = list(sources)
    for program in programs:
        if not isinstance(program, str):
            raise TypeError("each program must be a string of Python source")
    return programs


def _close_all(owned: list[Slot | Parent], owner: int) -> None:
    if os.getpid() == owner:
        for each in owned:
            each.close()


def _after_fork() -> None:
    for sandbox in _sandboxes:
        sandbox._set_up()


_sandboxes: weakref.WeakSet[Sandbox] = weakref.WeakSet()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_after_fork)
