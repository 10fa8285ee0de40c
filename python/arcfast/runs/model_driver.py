"""Solves tasks with a model: calls, keys and the store stay here, and only CPU work travels."""

import math
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from functools import partial
from typing import Any, TypeVar

from arcfast.runs.executors import Workers
from arcfast.runs.jobs import timed
from arcfast.runs.journal import TaskJournal
from arcfast.runs.ledger import StoredLedger
from arcfast.runs.records import PackedResult, pack_result
from arcfast.runs.run import Run
from arcfast.runs.schedule import Turn
from arcfast.solver import StopReason, solve_task
from arcfast.solver.limits import Stop
from arcfast.solver.llm import RunModels
from arcfast.solver.protocols import ReplayDiverged

T = TypeVar("T")

_FEWEST_LANES = 8  # a task mostly waits for its model, so more run than there are cores
_ASSUMED_CALLS = 32  # for a task, until one has finished
_POLL_SECONDS = 0.05


class ModelDriver:
    grace = 0.5

    def __init__(self, run: Run, workers: Workers, jobs: int | None) -> None:
        self._run, self._workers, self._jobs = run, workers, jobs
        self._ledger = StoredLedger(run.database)
        self._most_calls = 0  # of any finished task
        self.models = RunModels(run.settings, run.puzzles, self._ledger)

    @property
    def lanes(self) -> int:
        """No more than the money left can see to their end, so that started tasks finish."""
        slots = self._workers.slots
        lanes = self._jobs or max(slots, _FEWEST_LANES)
        meter = self.models.meter
        if meter.cap is None or meter.needed is not None or self._run.settings.max_calls == 0:
            return lanes  # once the cap is reached, tasks have only their free work to do
        if meter.tight or (cost := self._cost_of_a_task()) is None:
            return 1
        return max(1, int(min(lanes, (meter.cap - meter.totals.dollars) / cost))) if cost else lanes

    def solve(self, turn: Turn, interrupt: threading.Event) -> PackedResult:
        started = time.thread_time()
        journal = TaskJournal(self._run.database, turn.puzzle.id)
        executor = _TaskExecutor(self._workers, turn.share, interrupt)
        solve = partial(
            solve_task,
            turn.puzzle,
            self._run.settings,
            journal=journal,
            executor=executor,
            models=self.models,
            share=turn.share,
            interrupt=interrupt,
        )
        try:
            result = solve(start=journal.start())
        except ReplayDiverged:
            journal.restart()
            result = solve(start=journal.start())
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
    """Adds up one task's CPU time, and stops waiting for a worker when the run ends."""

    def __init__(self, workers: Workers, share: float | None, interrupt: threading.Event) -> None:
        self.cpu_seconds = 0.0
        self._workers, self._interrupt = workers, interrupt
        self._share_ends = math.inf if share is None else time.monotonic() + share

    def submit(self, job: Callable[..., T], /, *arguments: Any) -> Future[T]:
        remote = self._workers.submit(timed, job, *arguments)
        while wait([remote], _POLL_SECONDS).not_done:
            if self._interrupt.is_set():
                late = time.monotonic() >= self._share_ends
                raise Stop(StopReason.DEADLINE if late else StopReason.INTERRUPTED)
        value, seconds = remote.result()
        self.cpu_seconds += seconds
        done: Future[T] = Future()
        done.set_result(value)
        return done
