"""Takes some programs through some tasks, replacing the worker whenever a program ends it."""

import pickle
import signal
import time
from bisect import bisect_right
from collections.abc import Callable, Sequence
from concurrent.futures import CancelledError
from itertools import accumulate, pairwise, takewhile

from arcfast import timing
from arcfast.sandbox.process import WorkerProcess
from arcfast.sandbox.records import Garbled, Outcome, Reader

# A task's grids, each as its shape and its int64 cells.
PackedTask = list[tuple[tuple[int, ...], bytes]]

_TICK_SECONDS = 0.02  # how late a deadline or a cancellation may be noticed
# A program that hangs on one grid mostly hangs on all, so the next get less time, and then none.
_SHARE_AFTER_TIMEOUT = 0.1
_LEAST_AFTER_TIMEOUT = 0.1
_MOST_TIMEOUTS_IN_A_ROW = 4


class Job:
    def __init__(
        self, sources: Sequence[str], tasks: Sequence[PackedTask], timeout: float, fresh: bool
    ) -> None:
        self._sources, self._tasks, self._timeout, self._fresh = sources, tasks, timeout, fresh
        self._task_starts = [0, *accumulate(map(len, tasks))]
        self._per_program = self._task_starts[-1]
        self._outcomes: list[Outcome] = []  # by program, then task, then grid

    @property
    def _total(self) -> int:
        return len(self._sources) * self._per_program

    def row(self, program: int, task: int) -> list[Outcome] | None:
        """The outcomes for the task's grids, once they are all in."""
        first = program * self._per_program
        start, end = first + self._task_starts[task], first + self._task_starts[task + 1]
        return self._outcomes[start:end] if end <= len(self._outcomes) else None

    def row_so_far(self, program: int, task: int) -> list[Outcome]:
        start, size = program * self._per_program + self._task_starts[task], len(self._tasks[task])
        row = self._outcomes[start : start + size]
        missing = Outcome(None, "cut short: the time ran out", False, 0.0, time.time(), True)
        return row + [missing] * (size - len(row))

    def run(self, worker: WorkerProcess, cancelled: Callable[[], bool]) -> None:
        outcomes = self._outcomes
        while len(outcomes) < self._total:
            if cancelled():
                raise CancelledError
            if self._timeouts_in_a_row() >= _MOST_TIMEOUTS_IN_A_ROW:
                self._fail("timeout: not run, as it timed out on the grids before", timed_out=True)
                continue
            first, start, cpu = len(outcomes), time.time(), time.thread_time()
            program, done = divmod(len(outcomes), self._per_program)
            job = (self._sources[program:], self._tasks, done, self._fresh)
            worker.send(pickle.dumps(job), self._fresh)
            self._follow(worker, cancelled)
            if timing.is_recording():
                _record_overhead(outcomes[first:], start, time.thread_time() - cpu)

    def _follow(self, worker: WorkerProcess, cancelled: Callable[[], bool]) -> None:
        """Gathers outcomes until this worker has no more to give, and leaves a clean one."""
        outcomes = self._outcomes
        reader = Reader(outcomes, self._per_program, self._total)
        since, limit = time.monotonic(), self._limit()
        while True:
            alive = worker.wait(_TICK_SECONDS)
            count, now = len(outcomes), time.monotonic()
            try:
                reader.feed(worker.read())
            except Garbled:
                worker.replace()
                return self._fail("the program wrote to the sandbox's own channel")
            if len(outcomes) == reader.end:
                if reader.alone:
                    worker.replace()
                return None
            if len(outcomes) > count:
                since, limit = now, self._limit()
            if not alive:
                return self._report_death(worker.replace(), now - since)
            if now - since > limit:
                worker.replace()
                return self._fail(f"timeout: timed out after {limit:g} s", now - since, True)
            if cancelled():
                worker.replace()
                return None

    def _report_death(self, status: int | None, seconds: float) -> None:
        if status == -signal.SIGXCPU:
            return  # earlier programs used up the worker's CPU time; this one starts again
        if status is not None and status >= 0:
            self._fail(f"the program ended its process with exit status {status}", seconds)
        else:
            cause = signal.strsignal(-status if status else signal.SIGKILL)
            self._fail(f"the program crashed its process ({cause})", seconds)

    def _fail(self, error: str, seconds: float = 0.0, timed_out: bool = False) -> None:
        self._outcomes.append(Outcome(None, error, timed_out, seconds, time.time() - seconds))

    def _limit(self) -> float:
        if not self._timeouts_in_a_row():
            return self._timeout
        return min(self._timeout, max(self._timeout * _SHARE_AFTER_TIMEOUT, _LEAST_AFTER_TIMEOUT))

    def _timeouts_in_a_row(self) -> int:
        """How many of the grids just before the next one, in its task, timed out."""
        count = len(self._outcomes)
        done = count % self._per_program
        in_task = done - self._task_starts[bisect_right(self._task_starts, done) - 1]
        recent = self._outcomes[count - min(in_task, _MOST_TIMEOUTS_IN_A_ROW) :]
        return len(list(takewhile(lambda outcome: outcome.timed_out, reversed(recent))))


def _record_overhead(outcomes: Sequence[Outcome], start: float, cpu_seconds: float) -> None:
    """This thread's work, and the worker's between calls. Waiting for the GIL is not overhead."""
    gaps = (later.started - call.started - call.seconds for call, later in pairwise(outcomes))
    seconds = time.time() - start
    overhead = min(seconds, cpu_seconds + sum(gaps))
    timing.record("sandbox", "", start, seconds, inner=seconds - overhead)
