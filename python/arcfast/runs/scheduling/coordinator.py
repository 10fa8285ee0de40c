"""The loop that starts tasks, stores their results, and ends the run."""

import logging
import queue
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from contextlib import suppress
from functools import partial

from arcfast.errors import ArcfastError
from arcfast.runs.run import Run
from arcfast.runs.scheduling.deadline import Deadline
from arcfast.runs.scheduling.drivers import Driver
from arcfast.runs.scheduling.schedule import Assignment, Schedule
from arcfast.runs.storage.records import PackedResult
from arcfast.runs.workers.crash import WorkerCrashed
from arcfast.solver import StopReason
from arcfast.text import storable

_TICK_SECONDS = 0.1  # the longest wait between updates of the files and the progress display
_MOST_WARNINGS = 10

log = logging.getLogger(__name__)


class Coordinator:
    """Only the calling thread touches the run's results and files; tasks report by a queue."""

    def __init__(self, run: Run, driver: Driver, deadline: Deadline) -> None:
        self._run, self._driver, self._deadline = run, driver, deadline
        self._schedule = Schedule(
            run.waiting, deadline.shares_end, searches_first=driver.searches_first
        )
        for puzzle, seconds in run.cut_short:
            self._schedule.cut_short(puzzle, seconds)
        self._ended: queue.SimpleQueue[tuple[Assignment, Future[PackedResult]]] = (
            queue.SimpleQueue()
        )
        self._interrupt = threading.Event()
        self._running = 0
        self._warned: set[str] = set()

    def finish(self, watch: Callable[[], None]) -> None:
        """Works until all is done or the deadline comes. Calls `watch` several times a second."""
        models = self._driver.models
        try:
            if models and self._schedule:
                models.check()
            while self._running or self._schedule:
                if (left := self._deadline.work_ends - time.monotonic()) <= 0:
                    break
                self._start_tasks()
                self._collect(min(left, _TICK_SECONDS))
                if models and models.meter.failure:
                    raise models.meter.failure
                self._run.publish_if_due()
                watch()
        finally:
            self._wind_down()
            if models:
                models.close()
        self._run.save()

    def _start_tasks(self) -> None:
        while not self._interrupt.is_set():
            concurrency = self._driver.concurrency(search_only=self._schedule.search_only)
            if self._running >= concurrency:
                return
            if (assignment := self._schedule.next_assignment(concurrency)) is None:
                return
            self._running += 1
            self._driver.start(assignment, self._interrupt).add_done_callback(
                partial(self._end, assignment)
            )

    def _end(self, assignment: Assignment, work: Future[PackedResult]) -> None:
        self._ended.put((assignment, work))

    def _collect(self, timeout: float) -> None:
        try:
            assignment, work = self._ended.get(timeout=timeout)
        except queue.Empty:
            return
        outcome = work.exception() or work.result()
        self._running -= 1
        if isinstance(outcome, ArcfastError):
            raise outcome  # nothing about this task: every other would fail the same way
        self._start_tasks()  # first, so that no worker waits for the store
        self._schedule.ended(assignment)
        if isinstance(outcome, BaseException):
            self._report_failure(assignment.puzzle.id, outcome)
            return
        self._run.record(assignment.puzzle.id, outcome)
        self._warn(assignment.puzzle.id, outcome.warnings)
        if outcome.row.stop_reason == StopReason.DEADLINE:
            # A search-only try ends where the model would begin, so any share takes it further.
            seconds = (
                0 if assignment.search_only else max(outcome.row.seconds, assignment.share or 0)
            )
            self._schedule.cut_short(assignment.puzzle, seconds)

    def _warn(self, task_id: str, warnings: Sequence[str]) -> None:
        """One start program may fail on every task, so only the first few are printed."""
        for line in (f"task {task_id!r}: {warning}" for warning in warnings):
            if line not in self._warned and len(self._warned) <= _MOST_WARNINGS:
                last = len(self._warned) == _MOST_WARNINGS
                log.warning("%s", "`arcfast export` gives the other warnings" if last else line)
                self._warned.add(line)

    def _report_failure(self, task_id: str, error: BaseException) -> None:
        crashed = isinstance(error, WorkerCrashed)
        cause = str(error) if crashed else f"{type(error).__name__}: {error}"
        log.warning("task %r failed: %s", task_id, cause)
        self._run.record_failure(
            task_id, storable("\n".join([cause, *getattr(error, "__notes__", ())]))
        )

    def _wind_down(self) -> None:
        """Stores the results that have arrived, and any that the running tasks give in time."""
        self._interrupt.set()
        ends = time.monotonic() + self._driver.grace_seconds
        while self._running and (time.monotonic() < ends or not self._ended.empty()):
            with suppress(ArcfastError):  # whatever ended the run is reported already
                self._collect(max(0.0, ends - time.monotonic()))
