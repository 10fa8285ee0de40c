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

from arcfast.sandbox.process import (
    TICK_SECONDS,
    Parent,
    SandboxError,
    WorkerProcess,
    cause_of_death,
)
from arcfast.sandbox.records import Outcome, PackedGrid, pack_input
from arcfast.sandbox.reply import Reply
from arcfast.tasks import Grid

CELL_SECONDS = 90
_REPLAY_ALLOWANCE = 3  # times a cell's limit, since the machine may be busier than it was
_UNDONE = "The cell was undone: every variable is as it was before it."

Over = Callable[[], bool]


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
    tape: str  # what `restore` needs to replay it exactly


class _Kept(NamedTuple):
    code: str
    timeout: float
    tape: str


class Interpreter:
    """Made by `Sandbox.interpreter`. One thread at a time may run cells; any may close it."""

    def __init__(
        self,
        parent: Parent,
        search_turns: threading.Semaphore,
        run_fresh: Callable[[str, list[PackedGrid], Over], list[Outcome]],
        limit: Callable[[float, threading.Event | None], Over],
        examples: Iterable[Sequence[ArrayLike]],
        test_inputs: Iterable[ArrayLike],
        work: int,
        without: Iterable[str],
    ) -> None:
        self._parent, self._run_fresh, self._limit = parent, run_fresh, limit
        self._search_turns = search_turns
        pairs = [(pack_input(given), pack_input(wanted)) for given, wanted in examples]
        tests = [pack_input(grid) for grid in test_inputs]
        self._opening = (pairs, tests, int(work), list(without))
        self._inputs, self._examples = [*(pair[0] for pair in pairs), *tests], len(pairs)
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
        start, limit = time.monotonic(), self._limit(seconds, stop)

        def over() -> bool:
            return self._closed or limit()

        with self._lock:
            remarks = self._catch_up(over)
            reply = self._exchange((code, None), timeout, over, start + seconds)
            if not reply.spoiled:
                self._kept.append(_Kept(code, timeout, reply.tape))
                self._replayed += 1
        submissions = {
            attempt: self._confirm(*submitted, over, remarks)
            for attempt, submitted in reply.submitted.items()
        }
        parts = (reply.printed.rstrip("\n"), reply.error, reply.spoiled and _UNDONE, *remarks)
        return Cell(
            output="\n".join(part for part in parts if part),
            pictures=reply.pictures,
            submissions=submissions,
            error=reply.error,
            rolled_back=reply.spoiled,
            cut_short=reply.cut_short,
            work=reply.work,
            seconds=time.monotonic() - start,
            tape=reply.tape,
        )

    def restore(self, code: str, tape: str = "", timeout: float = CELL_SECONDS) -> None:
        """Adds a cell that ran before, in another interpreter. The next `run` replays it."""
        self._kept.append(_Kept(code, timeout, tape))

    def close(self) -> None:
        self._closed = True
        with self._lock:
            _kill(self._workers, wait=True)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _catch_up(self, over: Over) -> list[str]:
        """Leaves a worker with the kept cells' state, unless it is `over`. Says what was lost."""
        remarks = []
        if self._workers and self._workers[0].has_died():
            _kill(self._workers)
        while not over():
            if not self._workers:
                self._open(over)
            elif self._replayed == len(self._kept):
                break
            else:
                code, timeout, tape = self._kept[self._replayed]
                reply = self._exchange((code, tape), timeout * _REPLAY_ALLOWANCE, over)
                if not reply.spoiled:
                    self._replayed += 1
                elif not reply.cut_short:
                    del self._kept[self._replayed]
                    first_line = code.strip().partition("\n")[0][:80]
                    remarks.append(f"An earlier cell's variables are lost: {first_line}")
        return remarks

    def _open(self, over: Over) -> None:
        if worker := self._parent.fork(over):
            self._workers.append(worker)
            self._replayed = 0
            reply = self._exchange(self._opening, math.inf, over)
            if reply.spoiled and not reply.cut_short:
                raise SandboxError("an interpreter did not start: the task may not fit its memory")

    def _exchange(
        self, request: tuple[object, ...], timeout: float, over: Over, last: float = math.inf
    ) -> Reply:
        """`last` is when the caller's time ends, by the monotonic clock."""
        reply = Reply(len(self._inputs))
        try:
            if not over():
                self._workers[0].send(request)
                self._follow(self._workers[0], reply, timeout, over, last)
            if not reply.done:
                reply.cut_short = True
                reply.spoil("cut short: the time ran out")
        finally:
            if reply.spoiled or not reply.done:
                _kill(self._workers, wait=self._closed)
        return reply

    def _follow(
        self, worker: WorkerProcess, reply: Reply, timeout: float, over: Over, last: float
    ) -> None:
        end, turns, has_turn = time.monotonic() + timeout, 0, False
        try:
            while True:
                for record in worker.receive():
                    if not reply.done:
                        reply.add(record)
                if reply.done or over():
                    return None
                if not worker.alive:
                    return reply.spoil(f"the cell {cause_of_death(worker.kill(wait=True))}")
                if (left := end - time.monotonic()) < 0:
                    return reply.spoil(f"timeout: the cell timed out after {timeout:g} s")
                if has_turn and reply.searched >= turns:
                    has_turn = False
                    self._search_turns.release()
                if reply.searches > turns and not has_turn:
                    while not (has_turn := self._search_turns.acquire(timeout=TICK_SECONDS)):
                        if over():
                            return None
                    turns, end = (
                        reply.searches,
                        time.monotonic() + left,
                    )  # the wait is not its fault
                    worker.send((min(end, last) - time.monotonic(),))
        finally:
            if has_turn:
                self._search_turns.release()

    def _confirm(
        self, source: str, grids: list[Grid | None], over: Over, remarks: list[str]
    ) -> Submission:
        outcomes = self._run_fresh(source, self._inputs, over) if source else []
        for outcome, grid in zip(outcomes, grids, strict=False):
            if not np.array_equal(outcome.grid, grid):  # type: ignore[arg-type]
                why = outcome.error or "it gives other grids"
                remarks.append(f"The function fails on its own ({why}); its grids still count.")
                source = ""
                break
        return Submission(source or None, grids[: self._examples], grids[self._examples :])


def _kill(workers: list[WorkerProcess], wait: bool = False) -> None:
    while workers:
        workers.pop().kill(wait)
