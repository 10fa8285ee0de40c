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
from arcfast.sandbox import namespace
from arcfast.sandbox.allowed import RANDOM_NAMES
from arcfast.sandbox.channel import Channel, printout
from arcfast.sandbox.guards import guard, leave
from arcfast.sandbox.lanes import Usage
from arcfast.sandbox.namespace import NAMESPACE
from arcfast.sandbox.records import ALONE, PRINTED_CHARACTERS, PackedGrid, note
from arcfast.sandbox.results import FILENAME, Invalid, error_record, grid_record

_NEEDS_A_FORK = note(ALONE)
_TASKS_BETWEEN_FULL_COLLECTIONS = 64

Grids = Sequence[NDArray[Any]]


class Worker:
    def __init__(self, channel: Channel) -> None:
        self._channel = channel
        self._collections = 0

    def run(
        self,
        sources: list[str],
        packed: list[list[PackedGrid]],
        skip: int,
        alone: bool,
        printing: bool,
    ) -> None:
        """Each program on each task, but for the first program's first `skip` tasks."""
        tasks = [[np.ndarray(*grid) for grid in task] for task in packed]
        if printing != printout.kept:
            printout.begin(self._channel if printing else None, PRINTED_CHARACTERS)
        for source in sources:
            self._run_program(source, tasks[skip:] if skip else tasks, alone)
            skip = 0
        self._channel.ring()

    def _run_program(self, source: str, tasks: Sequence[Grids], alone: bool) -> None:
        started, send = time_ns(), self._channel.send
        try:
            code = compile(source, FILENAME, "exec", dont_inherit=True)
        except Exception as error:
            return send(_failures(error, source, started, sum(map(len, tasks))))
        if alone:
            return send(self._run_task(code, source, tasks[0], started))
        usage = Usage(code, source)
        if not usage.may_share:
            return send(_NEEDS_A_FORK * len(tasks))
        guard.allows = usage.allows
        for grids in tasks:
            if not RANDOM_NAMES.isdisjoint(usage.names):
                namespace.seed()
            last = copy_context().run(self._run_task, code, source, grids, started)
            self._tidy()  # before the last result, so that it takes this program's time
            if "warnings" in usage.names:
                namespace.ignore_warnings()
            changed = _core.watched_changed()
            send(last)
            if changed:
                leave()
            started = time_ns()
        return None

    def _run_task(self, code: CodeType, source: str, grids: Grids, started: int) -> bytes:
        """Sends the records of all grids but the last, and gives the rest."""
        try:
            exec(code, NAMESPACE)
            transform = NAMESPACE.get("transform")
            if not callable(transform):
                raise Invalid("the program defines no function transform(grid)")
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
        # Unless Python has itself moved some on, the program's objects are all still young.
        moved = gc.get_count()[2] != self._collections
        full = moved or self._collections == _TASKS_BETWEEN_FULL_COLLECTIONS
        gc.collect(2 if full else 1)
        self._collections = 0 if full else self._collections + 1


def _failures(error: BaseException, source: str, started: int, grids: int) -> bytes:
    if guard.allows and isinstance(error, MemoryError):
        leave()  # earlier programs may have left it less memory than a new worker has
    if printout.kept:
        printout.finish()
    return error_record(error, source, started) + error_record(error, source) * (grids - 1)
