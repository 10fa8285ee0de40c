"""One task's surroundings: its budget, its journal, and where its CPU work runs."""

from collections.abc import Callable
from concurrent.futures import wait
from typing import Any, TypeVar

from arcfast.solver.budget import Budget
from arcfast.solver.protocols import Entry, Executor, Journal, ReplayDiverged
from arcfast.solver.settings import Settings
from arcfast.tasks import Puzzle

T = TypeVar("T")

_POLL_SECONDS = 0.05
# A job ends itself with the task's time. This is for its answer to arrive.
_TRAVEL_SECONDS = 1.0


class Workplace:
    """Threads may share it."""

    def __init__(
        self,
        task: Puzzle,
        settings: Settings,
        budget: Budget,
        journal: Journal | None = None,
        executor: Executor | None = None,
    ) -> None:
        self.task, self.settings, self.budget, self.journal = task, settings, budget, journal
        self._executor = executor

    def compute(self, job: Callable[..., T], *arguments: Any, patient: bool = False) -> T | None:
        """Runs CPU work on the executor, or here if there is none.

        Gives None, with the budget stopped, if the task is interrupted first; or, unless
        `patient`, if its time ends while the job is still behind those of other tasks.
        """
        if self._executor is None:
            return job(*arguments)
        future, overdue = self._executor.submit(job, *arguments), 0.0
        while wait([future], _POLL_SECONDS).not_done:
            overdue += 0 if patient or self.budget.remaining() else _POLL_SECONDS
            if self.budget.interrupted or overdue > _TRAVEL_SECONDS:
                self.budget.out_of_time()
                return None
        return future.result()

    def peek(self, key: str) -> Entry | None:
        return self.journal.read(key) if self.journal is not None else None

    def recall(self, key: str, request: str) -> str | None:
        """The stored reply to a request, if there is one."""
        entry = self.peek(key)
        if entry and entry.request != request:
            raise ReplayDiverged(f"task {self.task.id}: the request at {key} has changed")
        return entry.reply if entry else None

    def remember(self, key: str, entry: Entry) -> None:
        """Stores a reply. Call it before using the reply."""
        if self.journal is not None:
            self.journal.write(key, entry)
