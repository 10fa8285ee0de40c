"""A run's folder while a command works in it: results go in, and the files stay in step."""

import json
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

from arcfast.errors import ArcfastError
from arcfast.runs.status import Tally
from arcfast.runs.storage.database import Database
from arcfast.runs.storage.folder import DATABASE, Folder
from arcfast.runs.storage.identity import can_get_further
from arcfast.runs.storage.records import PackedResult, ResultRow
from arcfast.runs.storage.store import LastTry, Store
from arcfast.solver import Settings, StopReason
from arcfast.solver.budget import limits_of
from arcfast.tasks import Puzzle, Task

_SAVE_SECONDS = 0.02  # between commits of results that cost no money
_PUBLISH_SECONDS = 0.5  # between rewrites of the submission, at least
# Rewriting the submission takes longer as a run grows, so it is held to this share of the time.
_PUBLISH_SHARE = 0.02


@contextmanager
def open_run(
    path: Path, tasks: Sequence[Task], settings: Settings, sources: Sequence[str] = ()
) -> Iterator["Run"]:
    """Starts or resumes a run. The submission is complete on entry, and up to date on any exit."""
    with (
        closing(Folder(path)) as folder,
        closing(
            Database(path / DATABASE, writable=True, may_create=not folder.holds_results())
        ) as database,
    ):
        run = Run(folder, database, tasks, settings, sources)
        try:
            yield run
        except BaseException:
            with suppress(ArcfastError):  # the first failure is the one to report
                run.publish()
            raise
        run.publish()


class Run:
    """A result is recorded in memory, saved to the database, and published in the submission."""

    def __init__(
        self,
        folder: Folder,
        database: Database,
        tasks: Sequence[Task],
        settings: Settings,
        sources: Sequence[str],
    ) -> None:
        self.database, self.settings, self._folder = database, settings, folder
        self.path = folder.path
        self.puzzles = [task.puzzle for task in tasks]
        limits = limits_of(settings)
        self._store = Store(database, sources, settings, limits)
        self.resumed = self._store.resumed
        folder.keep_unknown_attempts(self._store.last_tries())
        self.changed = self._store.changed_tasks(tasks)
        for task_id in self.changed:
            self._remove_program(task_id)
        self._store.add_tasks(tasks, self.changed)
        self.earlier_tasks = self._store.task_count() - len(tasks)
        self._unsaved: list[tuple[str, PackedResult]] = []
        self._save_due = 0.0
        self._stale = True
        self.publish()

        self.tally = Tally(len(tasks))
        self.waiting: list[Puzzle] = []
        self.cut_short: list[tuple[Puzzle, float]] = []  # by a deadline, after so many seconds
        last_tries = self._store.last_tries()
        for task in tasks:
            self._plan(task.puzzle, last_tries.get(task.id), limits)
        self._restore_programs(last_tries)

    def record(self, task_id: str, result: PackedResult) -> None:
        """Results that are free and come in quick succession share a commit."""
        self._unsaved.append((task_id, result))
        if self.settings.needs_models or time.monotonic() >= self._save_due:
            self.save()

    def save(self) -> None:
        """Stores and counts what has been recorded."""
        if not self._unsaved:
            return
        # A kill between these steps leaves a file missing, which a resume mends; never stale.
        for task_id, _ in self._unsaved:
            self._remove_program(task_id)
        self._stale = True
        rows = self._store.save_results(self._unsaved)
        saved, self._unsaved = self._unsaved, []
        self._save_due = time.monotonic() + _SAVE_SECONDS
        for (task_id, _), row in zip(saved, rows, strict=True):
            self._write_program(task_id, row)
            self.tally.count(task_id, StopReason(row.stop_reason), bool(row.fits), row.detail)

    def record_failure(self, task_id: str, error: str) -> None:
        self.save()
        self._store.save_error(task_id, error)
        self.tally.fail(task_id)

    def never_reached_model(self) -> int:
        """How many tasks the spend cap stopped before their first call."""
        capped = {task for task, reason in self.tally.stopped.items() if reason is StopReason.COST}
        return len(capped - self._store.charged_tasks())

    def publish_if_due(self) -> None:
        if time.monotonic() >= self._save_due:
            self.save()
        if time.monotonic() >= self._publish_due:
            self.publish()

    def publish(self) -> None:
        try:
            self.save()
        finally:  # on a full disk, what was stored before may still fit in the submission
            started = time.monotonic()
            if self._stale:
                self._folder.write_submission(self._store.submission_entries())
                self._stale = False
        self._store.save_elapsed()
        spent = time.monotonic() - started
        self._publish_due = started + max(_PUBLISH_SECONDS, spent / _PUBLISH_SHARE)

    def _plan(self, puzzle: Puzzle, last: LastTry | None, limits: Mapping[str, Any]) -> None:
        """Queues a task that has work left, and counts one that has a result to keep."""
        if last and last.stop_reason is StopReason.DEADLINE:
            self.cut_short.append((puzzle, last.seconds))
        elif not last or can_get_further(last.stop_reason, last.limits, limits):
            self.waiting.append(puzzle)
            return
        self.tally.count(puzzle.id, last.stop_reason, last.fits)

    def _restore_programs(self, task_ids: Iterable[str]) -> None:
        """Writes the files that a kill left missing."""
        for task_id in task_ids:
            if not self._folder.has_program(task_id) and (row := self._store.result(task_id)):
                self._write_program(task_id, row)

    def _write_program(self, task_id: str, row: ResultRow) -> None:
        if text := _program_text(row):
            self._folder.write_program(task_id, text)

    def _remove_program(self, task_id: str) -> None:
        """Call it while the store still has the result that the file was written from."""
        if self._folder.has_program(task_id):
            row = self._store.result(task_id)
            self._folder.remove_program(task_id, _program_text(row) if row else None)


def _program_text(row: ResultRow) -> str | None:
    if not (programs := json.loads(row.programs)):
        return None
    verdict = "Fits every example." if row.fits else "Does not fit every example."
    return f"# {verdict}\n{programs[0]}".rstrip() + "\n"
