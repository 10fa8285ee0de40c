"""One task's surroundings: its budget, its journal, and where its CPU work runs."""

from collections.abc import Callable
from concurrent.futures import wait
from dataclasses import dataclass
from typing import Any, TypeVar

from arcfast.solver.budget import Budget
from arcfast.solver.protocols import Entry, Executor, Journal, ReplayDiverged
from arcfast.solver.settings import Settings
from arcfast.tasks import Puzzle

T = TypeVar("T")

POLL_SECONDS = 0.05  # how soon a wait notices an interrupt
# A job stops itself when the task's time ends, and its result gets this long to arrive.
_TRAVEL_SECONDS = 1.0


@dataclass(eq=False)
class Environment:
    """The part of a `Context` that evaluation needs. Threads may share it."""

    task: Puzzle
    settings: Settings
    budget: Budget
    journal: Journal | None = None
    executor: Executor | None = None

    def compute(
        self, job: Callable[..., T], *arguments: Any, wait_for_worker: bool = False
    ) -> T | None:
        """Runs CPU work on the executor, or here if there is none.

        Gives None, with the budget stopped, if the task is interrupted first. Unless
        `wait_for_worker` is set, so it does if the time ends while the job is still queued.
        """
        if self.executor is None:
            return job(*arguments)
        future, overdue = self.executor.submit(job, *arguments), 0.0
        while wait([future], POLL_SECONDS).not_done:
            overdue += 0 if wait_for_worker or self.budget.remaining() else POLL_SECONDS
            if self.budget.interrupted or overdue > _TRAVEL_SECONDS:
                self.budget.out_of_time()
                return None
        return future.result()

    def peek(self, key: str) -> Entry | None:
        """The journal's entry, whatever its request."""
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
