"""Reads a run without changing it, also while it is being written."""

import json
import os
from collections import defaultdict
from collections.abc import Container, Mapping, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any, NamedTuple, Self

from arcfast.errors import InputError
from arcfast.runs.storage.database import Database
from arcfast.runs.storage.folder import DATABASE
from arcfast.runs.storage.journal import ENTRY_COLUMNS, decode_entry
from arcfast.runs.storage.records import (
    SPEND_COLUMNS,
    CandidateRow,
    unpack_candidate,
    unpack_details,
)
from arcfast.runs.task_view import Spend, TaskView, unpack_task_view
from arcfast.solver.candidate import Candidate
from arcfast.solver.protocols import Entry
from arcfast.solver.result import Result, Waypoint, bare_predictions
from arcfast.solver.transcript import Turn, conversations
from arcfast.tasks import Scores, Task, TaskLike, as_task

_SHARED_WITH_RESULT = (
    "detail",
    "sure",
    "evaluations",
    "calls",
    "seconds",
    "why",
    "search_components",
    "warnings",
)


class Command(NamedTuple):
    """One invocation of `arcfast solve`; a resumed run has several."""

    started: float  # Unix time
    seconds: float
    version: str
    sources: list[str]
    settings: dict[str, Any]
    limits: dict[str, float | None]


def is_run(folder: str | os.PathLike[str]) -> bool:
    # Path.is_file would raise on a name that is too long for a file, such as a list of ids.
    return bool(os.fspath(folder)) and os.path.isfile(Path(folder, DATABASE))  # noqa: PTH113


class RunView:
    """The run in a folder. Each method reads it as it is at that moment.

    Use it in a `with` block, or call `close`.
    """

    def __init__(self, folder: str | os.PathLike[str]) -> None:
        self.folder = Path(folder)
        if self.folder.name == DATABASE and self.folder.is_file():
            self.folder = self.folder.parent
        if not is_run(self.folder):
            raise InputError(f"{folder} is not a run's folder: it has no {DATABASE}")
        self._database = Database(self.folder / DATABASE, writable=False)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._database.close()

    def snapshot(self) -> AbstractContextManager[None]:
        """The calls inside see one state of the run, and each is quicker."""
        return self._database.snapshot()

    def commands(self) -> list[Command]:
        """Oldest first; the last has the current settings and limits."""
        rows = self._database.query(
            f"SELECT {', '.join(Command._fields)} FROM commands ORDER BY id"
        )
        with self._database.decoding():
            return [Command(row[0], row[1], row[2], *map(json.loads, row[3:])) for row in rows]

    def latest_command(self) -> Command:
        if not (commands := self.commands()):
            raise InputError(f"the run in {self.folder} has not begun")
        return commands[-1]

    def spend(self) -> Spend:
        return Spend(*self._database.query(f"SELECT {SPEND_COLUMNS} FROM charges")[0])

    def tasks(self) -> list[TaskView]:
        """In the order given to the run."""
        return self._task_views("TRUE")

    def task(self, task: TaskLike) -> TaskView:
        """One task with its result. A string is an id; a dict without one is found by its grids."""
        task_id = task if isinstance(task, str) else self._id_of(as_task(task))
        if not (found := self._task_views("task = ?", task_id)):
            raise InputError(f"the run in {self.folder} has no task {task_id!r}")
        return found[0]

    def result(self, task: TaskLike) -> Result | None:
        """As `arcfast.solve` returns it, except that every program is Python source.

        None if the task has no result yet. Format 1 stored no probabilities, so they are 0.
        """
        with self.snapshot():
            view = self.task(task)
            task_id = view.task.id
            if view.stop_reason is None:
                return None
            candidates = self.candidates(task_id)
            sources = {candidate.id: candidate.source for candidate in candidates}
            return Result(
                task_id=task_id,
                predictions=list(map(list, view.predictions))
                or bare_predictions(view.attempts, view.authors, sources),
                answers=view.task.answers,
                candidates=candidates,
                chosen=list(view.chosen),
                stop_reason=view.stop_reason,
                paths=self.paths(task_id),
                **{name: getattr(view, name) for name in _SHARED_WITH_RESULT},
            )

    def candidate_rows(self, task_id: str) -> list[CandidateRow]:
        """Scores, times and sources alone: far quicker than `candidates`."""
        columns = ", ".join(CandidateRow._fields)
        rows = self._database.query(
            f"SELECT {columns} FROM candidates WHERE task = ? ORDER BY id", task_id
        )
        return list(map(CandidateRow._make, rows))

    def candidates(self, task_id: str, only: Container[int] | None = None) -> list[Candidate]:
        """In order of id. With a model, a task that is still running has some already."""
        with self.snapshot():
            rows = {row.id: row for row in self.candidate_rows(task_id)}
            details = self.candidate_details(task_id, only)
        with self._database.decoding():
            return [unpack_candidate(rows[one["id"]], one) for one in details if one["id"] in rows]

    def candidate_details(
        self, task_id: str, only: Container[int] | None = None
    ) -> list[dict[str, Any]]:
        """What `candidate_rows` lacks, as it is stored: a grid is its width and its digits."""
        batches = self._database.query(
            "SELECT batch FROM details WHERE task = ? ORDER BY first_candidate", task_id
        )
        with self._database.decoding():
            return [one for (batch,) in batches for one in unpack_details(batch, only)]

    def paths(self, task_id: str) -> list[list[Waypoint]]:
        """One for each particle, if a swarm worked on the task."""
        paths = self._database.value("SELECT paths FROM results WHERE task = ?", task_id)
        if paths in (None, "[]"):
            return []
        with self._database.decoding():
            return [list(map(Waypoint._make, path)) for path in json.loads(paths)]

    def exchanges(self, task_id: str) -> Mapping[str, Entry]:
        """Model requests and replies, under the keys that `Candidate.exchange` holds."""
        return {key: one for key, one in self._journal(task_id).items() if one.kind == "reply"}

    def conversations(self, task_id: str) -> Mapping[str, Sequence[Turn]]:
        """Under the same keys, with each turn's cells. A single prompt has one turn."""
        if not (journal := self._journal(task_id)):
            return {}
        with self._database.decoding():
            return conversations(journal)

    def _id_of(self, task: Task) -> str:
        if self._database.query("SELECT 1 FROM tasks WHERE id = ?", task.id):
            return task.id
        grids = task.puzzle.content_hash()
        return self._database.value("SELECT id FROM tasks WHERE content_hash = ?", grids) or task.id

    def _journal(self, task_id: str) -> dict[str, Entry]:
        rows = self._database.query(
            f"SELECT key, {ENTRY_COLUMNS} FROM journal WHERE task = ? AND kind IN ('reply', 'cell')"
            " ORDER BY rowid",
            task_id,
        )
        if not rows:
            return {}
        with self._database.decoding():
            return {key: decode_entry(columns) for key, *columns in rows}

    def _task_views(self, condition: str, *parameters: object) -> list[TaskView]:
        charges = self._database.query(
            f"SELECT task, {SPEND_COLUMNS} FROM charges WHERE {condition} GROUP BY task",
            *parameters,
        )
        spends = defaultdict(Spend, {task: Spend(*totals) for task, *totals in charges})
        rows = self._database.query(
            "SELECT * FROM tasks JOIN task_grids ON task = id LEFT JOIN results USING (task)"
            f" WHERE {condition} ORDER BY tasks.rowid",
            *parameters,
        )
        with self._database.decoding():
            return [unpack_task_view(dict(row), spends[row["id"]]) for row in rows]


def scores_of(tasks: list[TaskView]) -> Scores | None:
    """Over the tasks with known answers, unfinished ones included; None if there are none."""
    marks = {view.task.id: marks for view in tasks if (marks := view.marks)}
    return Scores(marks) if marks else None
