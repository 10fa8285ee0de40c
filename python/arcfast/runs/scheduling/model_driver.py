"""Solves tasks with a model: calls, keys and the store stay here, and only CPU work travels."""

import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any, TypeVar

from arcfast.runs.run import Run
from arcfast.runs.scheduling.schedule import Assignment
from arcfast.runs.starts import Starts
from arcfast.runs.storage.journal import TaskJournal
from arcfast.runs.storage.ledger import StoredLedger
from arcfast.runs.storage.records import PackedResult, pack_result
from arcfast.runs.workers.executors import Workers, slots_for
from arcfast.runs.workers.futures import in_thread, then
from arcfast.runs.workers.jobs import timed
from arcfast.solver import Result, StopReason, solve_task
from arcfast.solver.llm import RunModels
from arcfast.solver.protocols import ReplayDiverged

T = TypeVar("T")

_LEAST_CONCURRENCY = 8  # a task mostly waits for its model, so more run than there are cores
_ASSUMED_CALLS = 32  # for a task, until one has finished


class ModelDriver:
    grace_seconds = 0.5

    def __init__(self, run: Run, workers: Workers, jobs: int | None, starts: Starts) -> None:
        self._run, self._workers, self._jobs, self._starts = run, workers, jobs, starts
        self._ledger = StoredLedger(run.database)
        self._most_calls = 0  # of any finished task
        self._searches: dict[str, dict[str, Any]] = {}  # of the tasks that may be tried again
        self.models = RunModels(run.settings, run.puzzles, self._ledger)
        self.searches_first = run.settings.strategy == "auto" and run.settings.model is not None

    def concurrency(self, *, search_only: bool) -> int:
        """No more tasks than the money left can pay for, so that those that start also finish."""
        if search_only:
            return slots_for(self._workers, self._jobs)
        most = self._jobs or max(self._workers.slots, _LEAST_CONCURRENCY)
        meter = self.models.meter
        if meter.cap is None or meter.needed is not None or self._run.settings.max_calls == 0:
            return most  # once the cap is reached, tasks have only their searches to do
        if meter.has_waiters or (cost := self._cost_of_a_task()) is None:
            return 1
        return max(1, int(min(most, (meter.cap - meter.totals.dollars) / cost))) if cost else most

    def start(self, assignment: Assignment, interrupt: threading.Event) -> Future[PackedResult]:
        return in_thread(lambda: self._solve(assignment, interrupt))

    def _solve(self, assignment: Assignment, interrupt: threading.Event) -> PackedResult:
        started, task_id = time.thread_time(), assignment.puzzle.id
        ends = None if assignment.share is None else time.monotonic() + assignment.share
        journal = TaskJournal(self._run.database, task_id)
        executor = _TaskExecutor(self._workers)
        searches = self._searches.pop(task_id, {})

        def solve() -> Result:
            return solve_task(
                assignment.puzzle,
                self._run.settings,
                journal=journal,
                executor=executor,
                models=self.models,
                start=self._starts.of(task_id),
                carried=journal.carried(),
                share=ends and max(0.0, ends - time.monotonic()),
                interrupt=interrupt,
                search_only=assignment.search_only,
                searches=searches,
            )

        if journal.had_no_usable_reply():
            journal.restart(carry=False)
        try:
            result = solve()
        except ReplayDiverged:
            journal.restart(carry=True)
            searches.clear()
            result = solve()
        if result.stop_reason is StopReason.DEADLINE:
            self._searches[task_id] = searches
        if result.stop_reason is not StopReason.SUSPENDED:
            self._most_calls = max(self._most_calls, result.calls)
        return pack_result(result, time.thread_time() - started + executor.cpu_seconds)

    def _cost_of_a_task(self) -> float | None:
        """An estimate in dollars; None before the first call."""
        totals = self.models.meter.totals
        per_call = totals.dollars / totals.calls if totals.dollars else self._ledger.last_reserved
        calls = self._most_calls or self._run.settings.max_calls or _ASSUMED_CALLS
        return None if per_call is None else per_call * calls


class _TaskExecutor:
    """Adds up one task's CPU time."""

    def __init__(self, workers: Workers) -> None:
        self.cpu_seconds = 0.0
        self._workers = workers

    def submit(self, job: Callable[..., T], /, *arguments: Any) -> Future[T]:
        def count_seconds(outcome: tuple[T, float]) -> T:
            value, seconds = outcome
            self.cpu_seconds += seconds
            return value

        return then(self._workers.submit(timed, job, *arguments), count_seconds)
