"""Writes a run's settings, tasks and results, and says what is left to do."""

import json
import sqlite3
import time
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from arcfast import __version__
from arcfast.errors import InputError
from arcfast.runs.storage.database import Database
from arcfast.runs.storage.identity import changed_settings, known_settings
from arcfast.runs.storage.records import Batch, PackedResult, ResultRow, pack_task, to_json
from arcfast.solver.result import StopReason
from arcfast.solver.settings import Settings
from arcfast.tasks import Task
from arcfast.tasks.submission import placeholder_json


class LastTry(NamedTuple):
    """How a task's last try ended, and under which limits."""

    stop_reason: StopReason
    fits: bool
    seconds: float
    limits: Mapping[str, Any]


class Store:
    """One command's access to a run. Refuses settings that differ from those of stored work."""

    def __init__(
        self,
        database: Database,
        sources: Sequence[str],
        settings: Settings,
        limits: Mapping[str, Any],
    ) -> None:
        self._database = database
        self._started = time.time()
        identity = settings.without_limits()
        self.resumed = self._continues(identity)
        database.migrate()  # only now, so that a refused command leaves the format as it was
        with database.transaction() as sql:
            self._command = sql.execute(
                "INSERT INTO commands (started, version, sources, settings, limits)"
                " VALUES (?, ?, ?, ?, ?)",
                (self._started, __version__, to_json(sources), to_json(identity), to_json(limits)),
            ).lastrowid

    def changed_tasks(self, tasks: Sequence[Task]) -> list[str]:
        """The ids that the store knows with other grids."""
        known = {
            row[0]: row[1] for row in self._database.query("SELECT id, content_hash FROM tasks")
        }
        return [t.id for t in tasks if t.id in known and known[t.id] != t.puzzle.content_hash()]

    def add_tasks(self, tasks: Sequence[Task], changed: Sequence[str]) -> None:
        """Adds tasks to those of earlier commands, first forgetting the work on `changed` ones."""
        with self._database.transaction() as sql:
            sql.executemany("DELETE FROM tasks WHERE id = ?", zip(changed))
            sql.executemany(
                "INSERT OR IGNORE INTO tasks (id, content_hash, test_count) VALUES (?, ?, ?)",
                ((t.id, t.puzzle.content_hash(), len(t.test_inputs)) for t in tasks),
            )
            sql.executemany(
                "INSERT INTO task_grids VALUES (?, ?)"
                " ON CONFLICT (task) DO UPDATE SET grids = excluded.grids",
                ((task.id, pack_task(task)) for task in tasks),
            )

    def task_count(self) -> int:
        return int(self._database.value("SELECT count(*) FROM tasks"))

    def charged_tasks(self) -> set[str]:
        return {task for (task,) in self._database.query("SELECT DISTINCT task FROM charges")}

    def last_tries(self) -> dict[str, LastTry]:
        commands = self._database.query("SELECT id, limits FROM commands")
        limits = {command: json.loads(text) for command, text in commands}
        rows = self._database.query("SELECT task, stop_reason, fits, seconds, command FROM results")
        with self._database.decoding():
            return {
                task: LastTry(StopReason(reason), bool(fits), seconds, limits[command])
                for task, reason, fits, seconds, command in rows
            }

    def result(self, task_id: str) -> ResultRow | None:
        columns = ", ".join(ResultRow._fields)
        rows = self._database.query(f"SELECT {columns} FROM results WHERE task = ?", task_id)
        return ResultRow(*rows[0]) if rows else None

    def save_results(self, results: Sequence[tuple[str, PackedResult]]) -> list[ResultRow]:
        """Takes results with their tasks' ids, and returns the row that is now stored for each."""
        with self._database.transaction() as sql:
            return [self._save_result(sql, task_id, result) for task_id, result in results]

    def _save_result(
        self, sql: sqlite3.Connection, task_id: str, result: PackedResult
    ) -> ResultRow:
        """Keeps the stored answers if the new try was stopped before it got as far."""
        new, old = result.row, self.result(task_id)
        keep_old = old and not StopReason(new.stop_reason).final and _progress(new) < _progress(old)
        if old:
            new = (old if keep_old else new)._replace(
                stop_reason=new.stop_reason,
                detail=new.detail,
                cpu_seconds=old.cpu_seconds + new.cpu_seconds,
            )
        if not keep_old:
            forget_candidates(sql, task_id)
            insert_candidates(sql, task_id, result.candidates)
        sql.execute(
            f"INSERT OR REPLACE INTO results VALUES (?, ?{', ?' * len(new)})",
            (task_id, self._command, *new),
        )
        sql.execute("UPDATE tasks SET error = NULL WHERE id = ? AND error NOT NULL", (task_id,))
        return new

    def save_error(self, task_id: str, error: str) -> None:
        with self._database.transaction() as sql:
            sql.execute("UPDATE tasks SET error = ? WHERE id = ?", (error, task_id))

    def save_elapsed(self) -> None:
        with self._database.transaction() as sql:
            sql.execute(
                "UPDATE commands SET seconds = ? WHERE id = ?",
                (time.time() - self._started, self._command),
            )

    def submission_entries(self) -> Iterator[tuple[str, str]]:
        rows = self._database.query(
            "SELECT id, test_count, attempts FROM tasks LEFT JOIN results ON task = id ORDER BY id"
        )
        return ((task, attempts or placeholder_json(tests)) for task, tests, attempts in rows)

    def _continues(self, identity: Mapping[str, Any]) -> bool:
        """Whether these are the last command's settings. Once there is work, they must be."""
        rows = self._database.query(
            "SELECT settings, version FROM commands ORDER BY id DESC LIMIT 1"
        )
        if not rows:
            return False
        [(stored, version)] = rows
        changes = changed_settings(known_settings(json.loads(stored), version), identity)
        if changes and self._database.query(
            "SELECT 1 FROM results UNION ALL SELECT 1 FROM journal LIMIT 1"
        ):
            # A new model changes many defaults too, and those would bury the cause.
            causes = {name: pair for name, pair in changes.items() if "." not in name} or changes
            listed = "; ".join(_describe_change(name, *pair) for name, pair in causes.items())
            raise InputError(
                f"{self._database.path.parent} holds a run with other settings ({listed}). "
                "Restore them to resume it, or use --fresh or another --out"
            )
        return not changes


def _describe_change(name: str, old: object, new: object) -> str:
    if name == "start":  # whose values are digests
        return "the programs of --start differ"
    return f"{name} was {old!r}, now {new!r}"


def _progress(row: ResultRow) -> tuple[int, int]:
    return row.calls, row.evaluations


def insert_candidates(sql: sqlite3.Connection, task_id: str, batch: Batch) -> None:
    if batch.rows:
        sql.executemany(
            "INSERT OR IGNORE INTO candidates VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
            ((task_id, *row) for row in batch.rows),
        )
        sql.execute(
            "INSERT INTO details VALUES (?, ?, ?)", (task_id, batch.rows[0].id, batch.details)
        )


def forget_candidates(sql: sqlite3.Connection, task_id: str) -> None:
    sql.execute("DELETE FROM candidates WHERE task = ?", (task_id,))
    sql.execute("DELETE FROM details WHERE task = ?", (task_id,))
