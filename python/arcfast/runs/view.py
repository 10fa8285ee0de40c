"""Reads a run without changing it, also while it is being written."""

import json
import sqlite3
from collections import defaultdict
from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, Self

from arcfast.errors import InputError
from arcfast.runs.database import Database
from arcfast.runs.folder import DATABASE
from arcfast.runs.journal import ENTRY_COLUMNS, decode_entry
from arcfast.runs.records import CandidateRow, unpack_candidates, unpack_task
from arcfast.solver.candidate import Candidate
from arcfast.solver.protocols import Entry
from arcfast.solver.result import Result, StopReason, Waypoint, bare_predictions
from arcfast.tasks import Attempts, Scores, Task
from arcfast.tasks.files import Decoder
from arcfast.tasks.scoring import mark_attempts

SPEND_COLUMNS = (
    "count(*), ifnull(sum(input_tokens), 0), ifnull(sum(output_tokens), 0), total(dollars)"
)
_PLAIN_COLUMNS = ("detail", "fitness", "accuracy", "evaluations", "calls", "seconds", "cpu_seconds")
_SHARED_WITH_RESULT = ("detail", "sure", "evaluations", "calls", "seconds")


class Spend(NamedTuple):
    """Counts retries and judges too. A call whose usage is unknown costs its worst case."""

    calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    dollars: float = 0.0


class Command(NamedTuple):
    """One invocation of `arcfast solve`; a resumed run has several."""

    started: float  # Unix time
    seconds: float
    version: str
    sources: list[str]
    settings: dict[str, Any]
    limits: dict[str, float | None]


@dataclass(frozen=True)
class TaskView:
    """A task and its result, without the candidates."""

    task: Task
    spend: Spend
    error: str | None  # why the last go failed; an earlier result may stand all the same
    stop_reason: StopReason | None = None  # None until it has a result
    detail: str = ""
    attempts: Attempts = ()
    programs: tuple[str, ...] = ()  # those behind the attempts, best first
    authors: Sequence[tuple[int | None, int | None]] = ()  # as in Result
    chosen: Sequence[int] = ()
    fits: bool = False
    sure: bool = False
    fitness: float = 0.0
    accuracy: float = 0.0  # the best program's mean share of right cells
    evaluations: int = 0
    calls: int = 0  # that the search asked for; `spend` counts retries too
    seconds: float = 0.0
    cpu_seconds: float = 0.0

    @property
    def marks(self) -> list[bool]:
        """Whether each known answer was found; empty if none is known."""
        return mark_attempts(self.attempts, self.task.answers)


class RunView:
    """A context manager. Each method reads the run as it is at that moment."""

    def __init__(self, folder: Path) -> None:
        if not (folder / DATABASE).is_file():
            raise InputError(f"{folder} is not a run's folder: it has no {DATABASE}")
        self.folder = folder
        self._database = Database(folder / DATABASE, writable=False)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._database.close()

    def commands(self) -> list[Command]:
        """Oldest first; the last has the current settings and limits."""
        rows = self._database.query(
            f"SELECT {', '.join(Command._fields)} FROM commands ORDER BY id"
        )
        return [Command(row[0], row[1], row[2], *map(json.loads, row[3:])) for row in rows]

    def spend(self) -> Spend:
        return Spend(*self._database.query(f"SELECT {SPEND_COLUMNS} FROM charges")[0])

    def tasks(self) -> list[TaskView]:
        """In the order given to the run."""
        return self._task_views("TRUE")

    def task(self, task_id: str) -> TaskView:
        if not (found := self._task_views("task = ?", task_id)):
            raise InputError(f"the run in {self.folder} has no task {task_id!r}")
        return found[0]

    def result(self, task_id: str) -> Result | None:
        """As `arcfast.solve` returns it, except that every program is Python source."""
        with self._database.snapshot():
            view = self.task(task_id)
            if view.stop_reason is None:
                return None
            candidates = self.candidates(task_id)
            sources = {candidate.id: candidate.source for candidate in candidates}
            return Result(
                task_id=task_id,
                predictions=bare_predictions(view.attempts, view.authors, sources),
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
        with self._database.snapshot():
            rows = {
                row.id: row
                for row in self.candidate_rows(task_id)
                if only is None or row.id in only
            }
            batches = self._database.query(
                "SELECT batch FROM details WHERE task = ? ORDER BY first_candidate", task_id
            )
        with self._database.decoding():
            return [one for (batch,) in batches for one in unpack_candidates(rows, batch)]

    def paths(self, task_id: str) -> list[list[Waypoint]]:
        """One for each particle, if a swarm worked on the task."""
        paths = self._database.value("SELECT paths FROM results WHERE task = ?", task_id) or "[]"
        return [list(map(Waypoint._make, path)) for path in json.loads(paths)]

    def exchanges(self, task_id: str) -> Mapping[str, Entry]:
        """Model requests and replies, under the keys that `Candidate.exchange` holds."""
        rows = self._database.query(
            f"SELECT key, {ENTRY_COLUMNS} FROM journal WHERE task = ? AND kind = 'reply'"
            " ORDER BY rowid",
            task_id,
        )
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
            return [_task_view(row, spends[row["id"]]) for row in rows]


def scores_of(tasks: list[TaskView]) -> Scores | None:
    """Over the tasks with known answers, unfinished ones included; None if there are none."""
    marks = {view.task.id: marks for view in tasks if (marks := view.marks)}
    return Scores(marks) if marks else None


def _task_view(row: sqlite3.Row, spend: Spend) -> TaskView:
    task = unpack_task(row["id"], row["grids"])
    if row["stop_reason"] is None:
        return TaskView(task, spend, row["error"])
    attempts = [tuple(pair.values()) for pair in Decoder().decode(row["attempts"])[0]]
    return TaskView(
        task,
        spend,
        row["error"],
        StopReason(row["stop_reason"]),
        attempts=attempts,
        programs=tuple(json.loads(row["programs"])),
        authors=[(a, b) for a, b in json.loads(row["authors"]) or [(None, None)] * len(attempts)],
        chosen=json.loads(row["chosen"]),
        fits=bool(row["fits"]),
        sure=bool(row["sure"]),
        **{name: row[name] for name in _PLAIN_COLUMNS},
    )
