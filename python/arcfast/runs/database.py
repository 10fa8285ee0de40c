"""A run's SQLite file: its format version, transactions, and errors in plain words."""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from arcfast.errors import ArcfastError, InputError
from arcfast.timing import span

FORMAT = 1
_APPLICATION_ID = int.from_bytes(b"ARCF")
_SCHEMA = Path(__file__).with_name("schema.sql")


class StorageError(ArcfastError):
    """The run's folder cannot be written to. What was stored before is intact."""

    def __init__(self, path: Path, cause: object) -> None:
        super().__init__(
            f"cannot write {path}: {cause}. If the disk is full, free some space; "
            "the same command then resumes the run"
        )


class Database:
    """One connection, which any thread may use."""

    def __init__(self, path: Path, *, writable: bool) -> None:
        self.path, self._writable = path, writable
        self._lock = threading.RLock()
        with self._explaining():
            self._connection = sqlite3.connect(
                f"{path.absolute().as_uri()}?mode={'rwc' if writable else 'ro'}",
                uri=True,
                check_same_thread=False,
                isolation_level=None,
            )
            self._connection.row_factory = sqlite3.Row
            try:
                self._prepare()
            except BaseException:
                self._connection.close()
                raise

    def query(self, sql: str, *parameters: object) -> list[sqlite3.Row]:
        with self._lock, self._explaining():
            return self._connection.execute(sql, parameters).fetchall()

    def value(self, sql: str, *parameters: object) -> Any:
        """The first column of the first row, or None."""
        rows = self.query(sql, *parameters)
        return rows[0][0] if rows else None

    @contextmanager
    def transaction(self, *, paid_for: bool = False) -> Iterator[sqlite3.Connection]:
        """Any commit survives a killed process; one that is `paid_for` survives a power cut too."""
        with span("store"), self._lock, self._explaining(), self._connection as connection:
            connection.execute(f"PRAGMA synchronous = {'FULL' if paid_for else 'NORMAL'}")
            connection.execute("BEGIN")
            yield connection

    @contextmanager
    def snapshot(self) -> Iterator[None]:
        """The queries inside see one state of the file, whatever is written meanwhile."""
        with self._lock:
            self.query("SAVEPOINT snapshot")
            try:
                yield
            finally:
                self.query("RELEASE snapshot")

    def close(self) -> None:
        with self._lock:
            if self._writable:
                # Leaves one file, which opens on read-only media. A reader or a full disk can
                # prevent that, and then the write-ahead log simply stays.
                with suppress(sqlite3.Error):
                    self._connection.execute("PRAGMA busy_timeout = 0")
                    self._connection.execute("PRAGMA journal_mode = DELETE")
            self._connection.close()

    def _prepare(self) -> None:
        empty = not self.value("SELECT count(*) FROM sqlite_master")
        if not (empty and self._writable):
            self._check_format()
        if self._writable:
            self._connection.execute("PRAGMA journal_mode = WAL")
            self._connection.executescript("PRAGMA synchronous = NORMAL; PRAGMA foreign_keys = ON")
        if empty:
            self._connection.executescript(
                f"BEGIN; {_SCHEMA.read_text()} PRAGMA user_version = {FORMAT};"
                f"PRAGMA application_id = {_APPLICATION_ID}; COMMIT;"
            )

    def _check_format(self) -> None:
        if self.value("PRAGMA application_id") != _APPLICATION_ID:
            raise InputError(f"{self.path} is not an arcfast run")
        if (found := self.value("PRAGMA user_version")) > FORMAT:
            raise InputError(
                f"{self.path} has the newer format {found}, and this arcfast reads {FORMAT}; "
                "upgrade arcfast or use another folder"
            )

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.DatabaseError as error:
            if error.__class__ is sqlite3.DatabaseError:
                raise InputError(f"{self.path} is damaged or is not a run: {error}") from None
            if not isinstance(error, sqlite3.OperationalError):
                raise
            if self._writable:
                raise StorageError(self.path, error) from None
            raise InputError(f"cannot read {self.path}: {error}") from None
