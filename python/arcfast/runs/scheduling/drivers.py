"""Drivers, which start one task and say how many may run at once."""

import pickle
import threading
from concurrent.futures import Future
from typing import TYPE_CHECKING, Protocol

from arcfast.runs.run import Run
from arcfast.runs.scheduling.schedule import Assignment
from arcfast.runs.starts import Starts
from arcfast.runs.storage.records import PackedResult
from arcfast.runs.workers.executors import Workers, slots_for
from arcfast.runs.workers.jobs import solve_natively
from arcfast.solver import Settings

if TYPE_CHECKING:
    from arcfast.solver.llm import RunModels


class Driver(Protocol):
    grace_seconds: float
    """Seconds that an interrupted task gets to answer with what it has."""

    searches_first: bool
    """Whether a task begins with work that needs no model, and may go on to one."""

    @property
    def models(self) -> "RunModels | None": ...

    def concurrency(self, *, search_only: bool) -> int:
        """How many tasks may run at once; if `search_only`, of those that will call no model."""

    def start(self, assignment: Assignment, interrupt: threading.Event) -> Future[PackedResult]:
        """Returns at once."""


def choose_driver(
    run: Run, workers: Workers, jobs: int | None, starts: Starts | None = None
) -> Driver:
    starts = starts or Starts()
    if not run.settings.needs_models:
        return NativeDriver(run.settings, workers, jobs, starts)
    from arcfast.runs.scheduling.model_driver import ModelDriver

    return ModelDriver(run, workers, jobs, starts)


class NativeDriver:
    """With no model, a whole task is one job, so tasks do not compete for Python's lock."""

    grace_seconds = 0.0
    models = None
    searches_first = False

    def __init__(
        self, settings: Settings, workers: Workers, jobs: int | None, starts: Starts
    ) -> None:
        self._workers, self._jobs, self._starts = workers, jobs, starts
        self._settings = pickle.dumps(settings)

    def concurrency(self, *, search_only: bool) -> int:
        return slots_for(self._workers, self._jobs)

    def start(self, assignment: Assignment, interrupt: threading.Event) -> Future[PackedResult]:
        start = self._starts.of(assignment.puzzle.id)
        return self._workers.submit(
            solve_natively, assignment.puzzle, self._settings, assignment.share, start
        )
