"""Solves tasks with a model: calls, keys and the store stay here, and only CPU work travels."""

import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any, TypeVar

from arcfast.runs.run import Run
from arcfast.runs.scheduling.schedule import Turn
from arcfast.runs.starts import Starts
from arcfast.runs.storage.journal import TaskJournal
from arcfast.runs.storage.ledger import StoredLedger
from arcfast.runs.storage.records import PackedResult, pack_result
from arcfast.runs.workers.executors import Workers
from arcfast.runs.workers.jobs import timed
from arcfast.solver import Result, StopReason, solve_task
from arcfast.solver.llm import RunModels
from arcfast.solver.protocols import ReplayDiverged

T = TypeVar("T")

_FEWEST_LANES = 8  # a task mostly waits for its model, so more run than there are cores
_ASSUMED_CALLS = 32  # for a task, until one has finished


class ModelDriver:
    grace = 0.5

    def __init__(self, run: Run, workers: Workers, jobs: int | None, starts: Starts) -> None:
        self._run, self._workers, self._jobs, self._starts = run, workers, jobs, starts
        self._ledger = StoredLedger(run.database)
        self._most_calls = 0  # of any finished task
        self._searches: dict[str, dict[str, Any]] = {}  # of the tasks that may get another go
        self.models = RunModels(run.settings, run.puzzles, self._ledger)
        self.searches_first = run.settings.strategy == "auto" and run.settings.model is not None

    def lanes(self, *, free: bool) -> int:
        """No more than the money left can see to their end, so that started tasks finish."""
        slots = self._workers.slots
        if free:
            return min(slots, self._jobs or slots)
        lanes = self._jobs or max(slots, _FEWEST_LANES)
        meter = self.models.meter
        if meter.cap is None or meter.needed is not None or self._run.settings.max_calls == 0:
            return lanes  # once the cap is reached, tasks have only their free work to do
        if meter.has_waiters or (cost := self._cost_of_a_task()) is None:
            return 1
        return max(1, int(min(lanes, (meter.cap - meter.totals.dollars) / cost))) if cost else lanes

    def start(self, turn: Turn, interrupt: threading.Event) -> Future[PackedResult]:
        future: Future[PackedResult] = Future()

        def work() -> None:
            try:
                future.set_result(self._solve(turn, interrupt))
            except Exception as error:
                future.set_exception(error)

        # A daemon, so that a call that hangs cannot keep the process alive.
        threading.Thread(target=work, daemon=True).start()
        return future

    def _solve(self, turn: Turn, interrupt: threading.Event) -> PackedResult:
        started, task_id = time.thread_time(), turn.puzzle.id
        ends = None if turn.share is None else time.monotonic() + turn.share
        journal = TaskJournal(self._run.database, task_id)
        executor = _TaskExecutor(self._workers)
        searches = self._searches.pop(task_id, {})

        def solve() -> Result:
            return solve_task(
                turn.puzzle,
                self._run.settings,
                journal=journal,
                executor=executor,
                models=self.models,
                start=self._starts.of(task_id),
                carried=journal.carried(),
                share=ends and max(0.0, ends - time.monotonic()),
                interrupt=interrupt,
                search_only=turn.free,
                searches=searches,
            )

        if journal.is_useless():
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
        future: Future[T] = Future()

        def relay(remote: Future[tuple[T, float]]) -> None:
            try:
                value, seconds = remote.result()
                self.cpu_seconds += seconds
                future.set_result(value)
            except Exception as error:
                future.set_exception(error)

        self._workers.submit(timed, job, *arguments).add_done_callback(relay)
        return future
