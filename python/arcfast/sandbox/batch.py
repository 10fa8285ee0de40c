"""A share of the work for one slot: routes each program, and hands out results in order."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from arcfast import timing
from arcfast.sandbox.job import Job, PackedTask
from arcfast.sandbox.process import WorkerProcess
from arcfast.sandbox.records import Outcome


class Slot(NamedTuple):
    """Two parents, because one that holds SciPy takes much longer to fork."""

    plain: WorkerProcess
    with_scipy: WorkerProcess


class Batch:
    def __init__(
        self, sources: Sequence[str], tasks: Sequence[PackedTask], timeout: float, fresh: bool
    ) -> None:
        groups: tuple[list[str], list[str]] = ([], [])
        self._jobs = [Job(group, tasks, timeout, fresh) for group in groups]
        self._places: list[tuple[Job, int]] = []
        for source in sources:
            route = "scipy" in source
            self._places.append((self._jobs[route], len(groups[route])))
            groups[route].append(source)
        self._sources, self._tasks, self._taken = sources, len(tasks), 0

    def run(self, slot: Slot, cancelled: Callable[[], bool]) -> None:
        for job, worker in zip(self._jobs, slot, strict=True):
            job.run(worker, cancelled)
        if timing.is_recording():
            self._record()

    def take(self) -> list[list[Outcome]]:
        """The rows that are complete and not yet taken. Another thread may be running the batch."""
        rows = self._rows_from(self._taken)
        self._taken += len(rows)
        return rows

    def cut_short(self) -> list[list[Outcome]]:
        """The rows not yet taken, with what is missing marked as cut short."""
        places = (
            divmod(n, self._tasks) for n in range(self._taken, len(self._places) * self._tasks)
        )
        return [self._places[p][0].row_so_far(self._places[p][1], task) for p, task in places]

    def _rows_from(self, first: int) -> list[list[Outcome]]:
        rows = []
        for index in range(first, len(self._places) * self._tasks):
            job, program = self._places[index // self._tasks]
            if (row := job.row(program, index % self._tasks)) is None:
                break
            rows.append(row)
        return rows

    def _record(self) -> None:
        for index, row in enumerate(self._rows_from(0)):
            if row:
                seconds = sum(outcome.seconds for outcome in row)
                timing.record(
                    "program", self._sources[index // self._tasks], row[0].started, seconds
                )
