"""A Python interpreter that lasts for a conversation, confined as programs are.

A confined process cannot fork, so it cannot keep a copy of itself. When a cell ends the process,
a new one replays the earlier cells.
"""

import math
import threading
import time
import weakref
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from arcfast.sandbox.caller.cell_records import CellRecords
from arcfast.sandbox.caller.process import (
    TICK_SECONDS,
    Cancelled,
    ForkServer,
    SandboxError,
    WorkerProcess,
    cause_of_death,
)
from arcfast.sandbox.records import CUT_SHORT, Outcome, PackedGrid, pack_input
from arcfast.tasks import Grid

CELL_SECONDS = 90
_REPLAY_ALLOWANCE = 3  # times a cell's limit, since the machine may be busier than it was
_QUOTED_CHARACTERS = 80  # of a cell's first line, to name the cell
_UNDONE = "The cell was undone: every variable is as it was before it."


class Submission(NamedTuple):
    source: str | None  # a program that gave the same grids in a fresh fork
    outputs: list[Grid | None]  # on the examples
    predictions: list[Grid | None]  # on the test inputs


class Cell(NamedTuple):
    """What came of running one cell."""

    output: str  # what it printed, its last expression's value, and any error
    pictures: list[Grid]
    submissions: dict[int, Submission]  # by attempt; they stand even if the cell was undone
    error: str | None
    rolled_back: bool  # the state is as before the cell
    cut_short: bool  # by the caller's time, which says nothing of the cell
    work: int  # of its searches
    seconds: float
    replay_log: str  # what `restore` needs to replay it exactly


class Host(NamedTuple):
    """What an interpreter uses of the sandbox that made it."""

    server: ForkServer
    search_permits: threading.Semaphore
    run_fresh: Callable[[str, list[PackedGrid], Cancelled], list[Outcome]]
    cancellation: Callable[[float, threading.Event | None], Cancelled]


class _Kept(NamedTuple):
    """A cell that a new worker must replay."""

    code: str
    timeout: float
    replay_log: str


class Interpreter:
    """Made by `Sandbox.interpreter`. One thread at a time may run cells; any may close it."""

    def __init__(
        self,
        host: Host,
        examples: Iterable[Sequence[ArrayLike]],
        test_inputs: Iterable[ArrayLike],
        work: int,
        without: Iterable[str],
    ) -> None:
        self._host = host
        pairs = [(pack_input(given), pack_input(wanted)) for given, wanted in examples]
        tests = [pack_input(grid) for grid in test_inputs]
        self._opening = (pairs, tests, int(work), list(without))
        self._inputs, self._example_count = [*(pair[0] for pair in pairs), *tests], len(pairs)
        self._kept: list[_Kept] = []
        self._replayed = 0  # how many of those the worker has run
        self._workers: list[WorkerProcess] = []  # at most one, in a list that the finalizer shares
        self._closed, self._lock = False, threading.Lock()
        weakref.finalize(self, _kill, self._workers).atexit = False

    def run(
        self,
        code: str,
        timeout: float = CELL_SECONDS,
        seconds: float = math.inf,
        stop: threading.Event | None = None,
    ) -> Cell:
        """Runs a cell for at most `timeout`. Once `seconds` have passed or `stop` is set, it is
        cut short; that bounds a replay and the check of a submitted program too."""
        if not isinstance(code, str):
            raise TypeError("a cell must be a string of Python source")
        start, expired = time.monotonic(), self._host.cancellation(seconds, stop)

        def cancelled() -> bool:
            return self._closed or expired()

        with self._lock:
            remarks = self._catch_up(cancelled)
            records = self._exchange((code, None), timeout, cancelled, start + seconds)
            if not records.rolled_back:
                self._kept.append(_Kept(code, timeout, records.replay_log))
                self._replayed += 1
        submissions = {
            attempt: self._confirm(*submitted, cancelled, remarks)
            for attempt, submitted in records.submitted.items()
        }
        parts = (
            records.printed.rstrip("\n"),
            records.error,
            records.rolled_back and _UNDONE,
            *remarks,
        )
        return Cell(
            output="\n".join(part for part in parts if part),
            pictures=records.pictures,
            submissions=submissions,
            error=records.error,
            rolled_back=records.rolled_back,
            cut_short=records.cut_short,
            work=records.work,
            seconds=time.monotonic() - start,
            replay_log=records.replay_log,
        )

    def restore(self, code: str, replay_log: str = "", timeout: float = CELL_SECONDS) -> None:
        """Adds a cell that ran before, in another interpreter. The next `run` replays it."""
        self._kept.append(_Kept(code, timeout, replay_log))

    def close(self) -> None:
        self._closed = True
        with self._lock:
            _kill(self._workers, wait=True)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _catch_up(self, cancelled: Cancelled) -> list[str]:
        """Leaves a worker with the kept cells' state, unless cancelled. Says what was lost."""
        remarks = []
        if self._workers and self._workers[0].has_died():
            _kill(self._workers)
        while not cancelled():
            if not self._workers:
                self._open(cancelled)
            elif self._replayed == len(self._kept):
                break
            else:
                code, timeout, replay_log = self._kept[self._replayed]
                records = self._exchange((code, replay_log), timeout * _REPLAY_ALLOWANCE, cancelled)
                if not records.rolled_back:
                    self._replayed += 1
                elif not records.cut_short:
                    del self._kept[self._replayed]
                    first_line = code.strip().partition("\n")[0][:_QUOTED_CHARACTERS]
                    remarks.append(f"An earlier cell's variables are lost: {first_line}")
        return remarks

    def _open(self, cancelled: Cancelled) -> None:
        if worker := self._host.server.fork(cancelled):
            self._workers.append(worker)
            self._replayed = 0
            records = self._exchange(self._opening, math.inf, cancelled)
            if records.rolled_back and not records.cut_short:
                raise SandboxError("an interpreter did not start: the task may not fit its memory")

    def _exchange(
        self,
        request: tuple[object, ...],
        timeout: float,
        cancelled: Cancelled,
        deadline: float = math.inf,
    ) -> CellRecords:
        """`deadline` is when the caller's time ends, by the monotonic clock."""
        records = CellRecords(len(self._inputs))
        try:
            if not cancelled():
                self._workers[0].send(request)
                self._follow(self._workers[0], records, timeout, cancelled, deadline)
            if not records.done:
                records.cut_short = True
                records.roll_back(CUT_SHORT)
        finally:
            if records.rolled_back or not records.done:
                _kill(self._workers, wait=self._closed)
        return records

    def _follow(
        self,
        worker: WorkerProcess,
        records: CellRecords,
        timeout: float,
        cancelled: Cancelled,
        deadline: float,
    ) -> None:
        end = time.monotonic() + timeout
        permits, permitted, holds_permit = self._host.search_permits, 0, False
        try:
            while True:
                for record in worker.receive():
                    if not records.done:
                        records.add(record)
                if records.done or cancelled():
                    return None
                if not worker.alive:
                    return records.roll_back(f"the cell {cause_of_death(worker.kill(wait=True))}")
                if (left := end - time.monotonic()) < 0:
                    return records.roll_back(f"timeout: the cell timed out after {timeout:g} s")
                if holds_permit and records.searches_ended >= permitted:
                    holds_permit = False
                    permits.release()
                if records.searches_asked > permitted and not holds_permit:
                    while not (holds_permit := permits.acquire(timeout=TICK_SECONDS)):
                        if cancelled():
                            return None
                    permitted = records.searches_asked
                    end = time.monotonic() + left  # the wait does not count against the cell
                    worker.send((min(end, deadline) - time.monotonic(),))
        finally:
            if holds_permit:
                permits.release()

    def _confirm(
        self, source: str, grids: list[Grid | None], cancelled: Cancelled, remarks: list[str]
    ) -> Submission:
        outcomes = self._host.run_fresh(source, self._inputs, cancelled) if source else []
        for outcome, grid in zip(outcomes, grids, strict=False):
            if not np.array_equal(outcome.grid, grid):  # type: ignore[arg-type]
                why = outcome.error or "it gives other grids"
                remarks.append(f"The function fails on its own ({why}); its grids still count.")
                source = ""
                break
        count = self._example_count
        return Submission(source or None, grids[:count], grids[count:])


def _kill(workers: list[WorkerProcess], wait: bool = False) -> None:
    while workers:
        workers.pop().kill(wait)
