"""A confined worker: runs programs until one of them may have changed it."""

import builtins
import gc
import io
import os
import pickle
import random
import sys
from collections.abc import Callable, Sequence
from time import time_ns
from types import CodeType, ModuleType
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray

from arcfast import dsl
from arcfast.sandbox.allowed import DSL_NAMES
from arcfast.sandbox.lanes import may_share
from arcfast.sandbox.records import ERROR, GOING_ALONE, GRID, HEADER, PIPE_BYTES
from arcfast.sandbox.results import FILENAME, Invalid, describe, pack

# The caller sleeps until the bell rings, since waking it for each result would cost more than a
# short program. Half a pipe's worth of results rings it too, so the pipe does not fill.
_BELL_BYTES = PIPE_BYTES // 2
_MODULE = "program"
_REHEARSAL = "import os, numpy as np\ndef transform(grid):\n    return np.rot90(grid).copy()"
_REHEARSALS = 16


def prepare() -> None:
    """Does once, in the parent, what each worker would otherwise do."""
    vars(builtins).update({name: getattr(dsl, name) for name in DSL_NAMES} | {"np": np, "dsl": dsl})
    # Python rewrites code as it warms up, and each page that a worker writes to must be copied.
    job = pickle.dumps(([_REHEARSAL], [[((1, 1), bytes(8))]], 0, False))
    discard = sys.stdout.fileno()
    for _ in range(_REHEARSALS):
        Worker(io.BytesIO(job), discard, discard).serve()
    _seed()


class Worker:
    def __init__(self, jobs: BinaryIO, bell: int, results: int) -> None:
        self._jobs, self._bell, self._results = jobs, bell, results
        self._unannounced = 0
        self._alone = False
        sys.stdout = None  # print() then returns before it formats anything

    def serve(self) -> None:
        while not self._alone:
            sources, packed, done, fresh = pickle.load(self._jobs)
            tasks = [
                [np.ndarray(shape, np.int64, cells) for shape, cells in task] for task in packed
            ]
            for source in sources:
                self._run_program(source, _without_first(tasks, done) if done else tasks, fresh)
                if self._alone:
                    break
                done = 0
                gc.collect()  # its garbage must not count against the next program's memory
            self._ring()

    def _run_program(self, source: str, tasks: list[list[NDArray[np.int64]]], fresh: bool) -> None:
        started = time_ns()
        try:
            code = compile(source, FILENAME, "exec", dont_inherit=True)
        except Exception as error:
            self._fail(error, source, started, sum(map(len, tasks)))
            return
        if fresh or not may_share(code):
            self._alone = True
            os.write(self._results, GOING_ALONE)
            sys.stdout = sys.__stdout__
        for index, grids in enumerate(tasks):
            if index and self._alone:
                _seed()
            self._run_task(code, source, grids, started)
            started = time_ns()

    def _run_task(
        self, code: CodeType, source: str, grids: Sequence[NDArray[np.int64]], started: int
    ) -> None:
        try:
            transform = self._load(code)
        except BaseException as error:
            self._fail(error, source, started, len(grids))
            return
        for grid in grids:
            try:
                result = transform(grid.copy())
                duration = abs(time_ns() - started)
                height, width, cells = pack(result)
            except BaseException as error:
                self._fail(error, source, started, 1)
            else:
                self._send(HEADER.pack(GRID, height, width, len(cells), started, duration) + cells)
            result = None
            started = time_ns()

    def _load(self, code: CodeType) -> Callable[[NDArray[np.int64]], Any]:
        namespace: dict[str, Any] = {"__name__": _MODULE}
        if self._alone:  # a dataclass looks its module up
            sys.modules[_MODULE] = module = ModuleType(_MODULE)
            namespace = vars(module)
        exec(code, namespace)
        transform: Callable[[NDArray[np.int64]], Any] | None = namespace.get("transform")
        if not callable(transform):
            raise Invalid("the program defines no function transform(grid)")
        return transform

    def _fail(self, error: BaseException, source: str, started: int, grids: int) -> None:
        duration, text = abs(time_ns() - started), describe(error, source)
        for _ in range(grids):
            self._send(HEADER.pack(ERROR, 0, 0, len(text), started, duration) + text)
            duration = 0

    def _send(self, record: bytes) -> None:
        self._unannounced += os.write(self._results, record)
        if self._unannounced > _BELL_BYTES:
            self._ring()

    def _ring(self) -> None:
        self._unannounced = 0
        os.write(self._bell, b"\0")


def _seed() -> None:
    """Only a program that runs alone can reach these generators."""
    random.seed(0)
    np.random.seed(0)


def _without_first(
    tasks: list[list[NDArray[np.int64]]], count: int
) -> list[list[NDArray[np.int64]]]:
    """What is left for a program whose previous worker got through `count` grids."""
    left = []
    for grids in tasks:
        if count < len(grids):
            left.append(grids[count:])
        count = max(0, count - len(grids))
    return left
