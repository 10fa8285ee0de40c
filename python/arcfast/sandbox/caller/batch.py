"""Takes some programs through some tasks: in a shared worker first, and what is left in forks."""

import signal
import time
from collections.abc import Sequence
from enum import Enum, auto
from itertools import pairwise, takewhile
from typing import NamedTuple

from arcfast import timing
from arcfast.sandbox.caller.process import Cancelled, WorkerProcess, cause_of_death
from arcfast.sandbox.caller.worker_set import WorkerSet
from arcfast.sandbox.records import (
    CUT_SHORT,
    NEEDS_FORK,
    PRINTED,
    PRINTED_CHARACTERS,
    Outcome,
    PackedGrid,
)

# A program that hangs on one grid mostly hangs on all, so the next get less time, and then none.
_SHARE_AFTER_TIMEOUT = 0.1
_LEAST_AFTER_TIMEOUT = 0.1  # seconds
_MOST_TIMEOUTS_IN_A_ROW = 4
# A program that ends its worker on every grid would otherwise be sent all the rest each time.
_GRIDS_AFTER_A_FAILURE = 32


class Options(NamedTuple):
    timeout: float
    fresh: bool
    printed: bool
    cancelled: Cancelled


class _End(Enum):
    """How a request to a worker ended."""

    FINISHED = auto()
    FAILED = auto()  # and the failure is the outcome of the grid that it came on
    DIED = auto()
    CANCELLED = auto()


class Batch:
    """A row is the outcomes of one program on the grids of one task.

    One thread runs the batch, while another may take its rows.
    """

    def __init__(
        self, sources: Sequence[str], tasks: Sequence[list[PackedGrid]], options: Options
    ) -> None:
        self._sources, self._tasks, self._options = sources, tasks, options
        self._sizes = [*map(len, tasks)] * len(sources)
        self._rows: list[list[Outcome]] = [[] for _ in self._sizes]  # by program, then task
        self._taken = 0

    def run(self, workers: WorkerSet) -> None:
        recording, options = timing.is_recording(), self._options
        start, cpu = (time.time(), time.thread_time()) if recording else (0, 0)
        if not options.fresh:
            routes: tuple[list[int], list[int]] = ([], [])
            for program, source in enumerate(self._sources):
                routes["scipy" in source].append(program)
            for scipy in (False, True):
                if routes[scipy]:
                    self._run_shared(workers, scipy, routes[scipy])
        for index, row in enumerate(self._rows):
            while len(row) < self._sizes[index] and not options.cancelled():
                self._run_in_fork(workers, index)
        if recording:
            self._record(start, time.thread_time() - cpu)

    def take(self) -> list[list[Outcome]]:
        """The next rows that are complete."""
        first = end = self._taken
        while end < len(self._rows) and len(self._rows[end]) == self._sizes[end]:
            end += 1
        self._taken = end
        return self._rows[first:end]

    def take_all(self) -> list[list[Outcome]]:
        """The remaining rows, with whatever is missing marked as cut short."""
        rows = self.take()
        for index in range(self._taken, len(self._rows)):
            row = self._rows[index].copy()
            missing = Outcome(None, CUT_SHORT, False, 0.0, time.time(), cut_short=True)
            rows.append(row + [missing] * (self._sizes[index] - len(row)))
        return rows

    def _run_shared(self, workers: WorkerSet, scipy: bool, programs: list[int]) -> None:
        """Leaves a row unfinished where its program needs a fork, or has ended the worker."""
        options, stride = self._options, len(self._tasks)
        tasks = list(filter(None, self._tasks))
        sources, rows = [], []
        for program in programs:
            sources.append(self._sources[program])
            for index in range(program * stride, (program + 1) * stride):
                if size := self._sizes[index]:
                    rows.append((self._rows[index], size))
        done, suspect = 0, None
        while done < len(rows) and not options.cancelled():
            if not (worker := workers.shared(scipy, options.cancelled)):
                return
            program, skip = divmod(done, len(tasks))
            request = (sources[program:], tasks, skip, False, options.printed)
            wanted = rows[done:]
            end, passed = self._exchange(worker, request, wanted)
            if end is _End.FINISHED:
                return
            program, done = (done + passed) // len(tasks), done + passed + 1
            if end is _End.DIED:
                wanted[passed][0].clear()  # an earlier program may be the cause
                if program == suspect:  # its other tasks would each cost this worker too
                    done = (program + 1) * len(tasks)
                suspect = program

    def _run_in_fork(self, workers: WorkerSet, index: int) -> None:
        """Gives the row at least one more outcome, as a rule all of them."""
        program, place = divmod(index, len(self._tasks))
        source, row, options = self._sources[program], self._rows[index], self._options
        if _timeouts_at_end(row) == _MOST_TIMEOUTS_IN_A_ROW:
            skipped = _failure("timeout: not run, as it timed out on the grids before", 0, True)
            row += [skipped] * (self._sizes[index] - len(row))
            return
        grids = self._tasks[place][len(row) : len(row) + _GRIDS_AFTER_A_FAILURE if row else None]
        if not (worker := workers.fresh("scipy" in source, options.cancelled)):
            return
        try:
            request = ([source], [grids], 0, True, options.printed)
            self._exchange(worker, request, [(row, len(row) + len(grids))], fresh=True)
        finally:
            worker.kill()

    def _exchange(
        self,
        worker: WorkerProcess,
        request: tuple[object, ...],
        wanted: list[tuple[list[Outcome], int]],
        fresh: bool = False,
    ) -> tuple[_End, int]:
        """Fills each wanted row to its size. Gives how that ended, and how many rows it passed."""
        end = None
        try:
            worker.send(request, short=len(wanted) == 1 and not fresh)
            end, passed = self._follow(worker, wanted, fresh)
            return end, passed
        finally:
            if end is not _End.FINISHED:
                worker.kill()

    def _follow(
        self, worker: WorkerProcess, wanted: list[tuple[list[Outcome], int]], fresh: bool
    ) -> tuple[_End, int]:
        passed, (row, size) = 0, wanted[0]
        since, printed = time.monotonic(), ""
        while True:
            progress = False
            for record in worker.receive():
                if type(record) is Outcome:
                    row.append(record._replace(printed=printed) if printed else record)
                    progress, printed = True, ""
                    if len(row) < size:
                        continue
                elif record and record[0] == PRINTED:
                    printed = f"{printed}{record[1]}"[: 2 * PRINTED_CHARACTERS]
                    continue
                elif fresh or not record or record[0] != NEEDS_FORK:
                    row.append(_failure("the program wrote to the sandbox's own channel", 0))
                    return _End.FAILED, passed
                progress, passed = True, passed + 1
                if passed == len(wanted):
                    if not worker.alive:
                        worker.kill()
                    return _End.FINISHED, passed
                row, size = wanted[passed]
            now = time.monotonic()
            since = now if progress else since
            if not worker.alive:
                # At SIGXCPU, earlier grids have used up the worker's time; this one starts again.
                if fresh and (code := worker.kill(wait=True)) != -signal.SIGXCPU:
                    cause = f"the program {cause_of_death(code)}"
                    row.append(_failure(cause, now - since, printed=printed))
                return _End.DIED, passed
            if now - since > (limit := self._timeout_of_next(row)):
                cause = f"timeout: timed out after {limit:g} s"
                row.append(_failure(cause, now - since, True, printed))
                return _End.FAILED, passed
            if self._options.cancelled():
                return _End.CANCELLED, passed

    def _timeout_of_next(self, row: list[Outcome]) -> float:
        timeout = self._options.timeout
        if not _timeouts_at_end(row):
            return timeout
        return min(timeout, max(timeout * _SHARE_AFTER_TIMEOUT, _LEAST_AFTER_TIMEOUT))

    def _record(self, start: float, cpu_seconds: float) -> None:
        """Overhead is this thread's work, and the worker's between calls; not waits for the GIL."""
        for index, row in enumerate(self._rows):
            pairs = pairwise(row)
            cpu_seconds += sum(max(0, b.started - a.started - a.seconds) for a, b in pairs)
            if row and len(row) == self._sizes[index]:
                source = self._sources[index // len(self._tasks)]
                timing.record("program", source, row[0].started, sum(o.seconds for o in row))
        seconds = time.time() - start
        timing.record("sandbox", "", start, seconds, inner=seconds - min(seconds, cpu_seconds))


def _failure(error: str, seconds: float, timed_out: bool = False, printed: str = "") -> Outcome:
    return Outcome(None, error, timed_out, seconds, time.time() - seconds, printed=printed)


def _timeouts_at_end(row: list[Outcome]) -> int:
    recent = reversed(row[-_MOST_TIMEOUTS_IN_A_ROW:])
    return len(list(takewhile(lambda outcome: outcome.timed_out, recent)))
