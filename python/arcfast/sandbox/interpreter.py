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

from arcfast.sandbox import records
from arcfast.sandbox.process import Parent, SandboxError, WorkerProcess, cause_of_death
from arcfast.sandbox.records import Note, Outcome, pack_input
from arcfast.tasks import Grid

CELL_SECONDS = 90
_REPLAY_ALLOWANCE = 3  # times a cell's limit, since the machine may be busier than it was
_UNDONE = "The cell was undone: every variable is as it was before it."
_LONGEST_ERROR = 1500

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


class _Reply:
    """Gathers a worker's records for one cell, holding no more than an honest worker sends."""

    def __init__(self, inputs: int) -> None:
        self.printed, self.tape, self.work = "", "", 0
        self.error: str | None = None
        self.pictures: list[Grid] = []
        self.submitted: dict[int, tuple[str, list[Grid | None]]] = {}
        self.done = self.spoiled = self.cut_short = False
        self._inputs = inputs
        self._subject: Note | None = None  # what the next outcomes belong to
        self._grids: list[Grid | None] = []

    def add(self, record: Outcome | Note | None) -> None:
        match record:
            case Outcome(grid=grid) if self._subject:
                self._add_grid(self._subject, grid)
            case Note(records.PRINTED, text):
                self.printed = (self.printed + text)[: records.OUTPUT_CHARACTERS + _LONGEST_ERROR]
            case Note(records.PICTURE):
                self._subject = record
            case Note(records.SUBMISSION, text) if text[:1] in map(str, records.ATTEMPTS):
                self._subject, self._grids = record, []
            case Note(records.FAILURE, text):
                self.error = text[:_LONGEST_ERROR]
            case Note(records.OUT_OF_MEMORY):
                self.spoiled = True
            case Note(records.TAPE, text):
                self.tape = text
            case Note(records.DONE, text) if text.isascii() and text.isdigit() and len(text) < 20:
                self.work, self.done = int(text), True
            case _:
                self.spoil("the cell wrote to the sandbox's own channel")

    def spoil(self, error: str) -> None:
        self.error, self.spoiled, self.done = error, True, True

    def _add_grid(self, subject: Note, grid: Grid | None) -> None:
        if subject.kind == records.PICTURE:
            self._subject = None
            if grid is not None and len(self.pictures) < records.MOST_PICTURES:
                self.pictures.append(grid)
            return
        self._grids.append(grid)
        if len(self._grids) == self._inputs:
            self._subject = None
            self.submitted[int(subject.text[0])] = subject.text[1:], self._grids


class Interpreter:
    """Made by `Sandbox.interpreter`. One thread at a time may run cells; any may close it."""

    def __init__(
        self,
        parent: Parent,
        run_fresh: Callable[[str, list[records.PackedGrid], Over], list[Outcome]],
        limit: Callable[[float, threading.Event | None], Over],
        examples: Iterable[Sequence[ArrayLike]],
        test_inputs: Iterable[ArrayLike],
        work: int,
        without: Iterable[str],
    ) -> None:
        self._parent, self._run_fresh, self._limit = parent, run_fresh, limit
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
            left = min(timeout, start + seconds - time.monotonic())
            reply = self._exchange((code, left, None), timeout, over)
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
                reply = self._exchange((code, timeout, tape), timeout * _REPLAY_ALLOWANCE, over)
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

    def _exchange(self, request: tuple[object, ...], timeout: float, over: Over) -> _Reply:
        reply = _Reply(len(self._inputs))
        try:
            if not over():
                self._workers[0].send(request)
            end = time.monotonic() + timeout
            while not reply.done:
                if over():
                    reply.cut_short = True
                    reply.spoil("cut short: the time ran out")
                    break
                worker = self._workers[0]
                for record in worker.receive():
                    if not reply.done:
                        reply.add(record)
                if reply.done or over():
                    continue
                if not worker.alive:
                    reply.spoil(f"the cell {cause_of_death(worker.kill(wait=True))}")
                elif time.monotonic() > end:
                    reply.spoil(f"timeout: the cell timed out after {timeout:g} s")
        finally:
            if reply.spoiled or not reply.done:
                _kill(self._workers, wait=self._closed)
        return reply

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
