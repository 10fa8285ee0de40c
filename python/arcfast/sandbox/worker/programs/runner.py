"""A confined worker that runs programs, each task as if nothing had run before it."""

import gc
from collections.abc import Sequence
from contextvars import copy_context
from time import time_ns
from types import CodeType
from typing import Any

import numpy as np
from numpy.typing import NDArray

from arcfast import _core
from arcfast.sandbox.allowed import RANDOM_NAMES
from arcfast.sandbox.records import NEEDS_FORK, PRINTED_CHARACTERS, PackedGrid, note
from arcfast.sandbox.worker import namespace
from arcfast.sandbox.worker.channel import Channel, printout
from arcfast.sandbox.worker.namespace import NAMESPACE
from arcfast.sandbox.worker.programs.guards import exit_worker, guard
from arcfast.sandbox.worker.programs.static_check import StaticCheck
from arcfast.sandbox.worker.results import FILENAME, ContractError, error_record, grid_record

_NEEDS_FORK_NOTE = note(NEEDS_FORK)
_TASKS_BETWEEN_FULL_COLLECTIONS = 64

Grids = Sequence[NDArray[Any]]


class Runner:
    def __init__(self, channel: Channel) -> None:
        self._channel = channel
        self._young_collections = 0

    def run(
        self,
        sources: list[str],
        packed: list[list[PackedGrid]],
        skip: int,
        fresh: bool,
        printing: bool,
    ) -> None:
        """Each program on each task, but for the first program's first `skip` tasks.

        A `fresh` worker gets one program and one task and then ends, so it needs no checks.
        """
        tasks = [[np.ndarray(*grid) for grid in task] for task in packed]
        if printing != printout.kept:
            printout.begin(self._channel if printing else None, PRINTED_CHARACTERS)
        for source in sources:
            self._run_program(source, tasks[skip:] if skip else tasks, fresh)
            skip = 0
        self._channel.wake_caller()

    def _run_program(self, source: str, tasks: Sequence[Grids], fresh: bool) -> None:
        started, send = time_ns(), self._channel.send
        try:
            code = compile(source, FILENAME, "exec", dont_inherit=True)
        except Exception as error:
            return send(_failures(error, source, started, sum(map(len, tasks))))
        if fresh:
            return send(self._run_task(code, source, tasks[0], started))
        check = StaticCheck(code, source)
        if not check.may_share:
            return send(_NEEDS_FORK_NOTE * len(tasks))
        guard.allows = check.allows
        for grids in tasks:
            if not RANDOM_NAMES.isdisjoint(check.names):
                namespace.seed()
            last = copy_context().run(self._run_task, code, source, grids, started)
            self._tidy()  # before the last result, so that it takes this program's time
            if "warnings" in check.names:
                namespace.ignore_warnings()
            changed = _core.watched_changed()
            send(last)
            if changed:
                exit_worker()
            started = time_ns()
        return None

    def _run_task(self, code: CodeType, source: str, grids: Grids, started: int) -> bytes:
        """Sends the records of all grids but the last, and gives the rest."""
        try:
            exec(code, NAMESPACE)
            transform = NAMESPACE.get("transform")
            if not callable(transform):
                raise ContractError("the program defines no function transform(grid)")
        except BaseException as error:
            return _failures(error, source, started, len(grids))
        record = b""
        for grid in grids:
            if record:
                self._channel.send(record)
                started = time_ns()
            try:
                record = grid_record(transform(grid.astype(np.int64)), started)
            except BaseException as error:
                record = _failures(error, source, started, 1)
            if printout.kept:
                printout.finish()
        return record

    def _tidy(self) -> None:
        namespace.clear()
        # The program's objects are all in the young generations, unless Python has promoted some.
        promoted = gc.get_count()[2] != self._young_collections
        full = promoted or self._young_collections == _TASKS_BETWEEN_FULL_COLLECTIONS
        gc.collect(2 if full else 1)
        self._young_collections = 0 if full else self._young_collections + 1


def _failures(error: BaseException, source: str, started: int, grids: int) -> bytes:
    if guard.allows and isinstance(error, MemoryError):
        exit_worker()  # earlier programs may have left it less memory than a new worker has
    if printout.kept:
        printout.finish()
    return error_record(error, source, started) + error_record(error, source) * (grids - 1)
