"""A run's SQLite file: its format version, transactions, and errors in plain words."""

import json
import sqlite3
import threading
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from arcfast.errors import InputError
from arcfast.runs.storage.writing import StorageError
from arcfast.timing import span

FORMAT = 2
# From each older format to the next. Reading needs none of them, and leaves the file as it is.
_MIGRATIONS = {1: "ALTER TABLE results ADD COLUMN ranking TEXT NOT NULL DEFAULT 'null'"}
_APPLICATION_ID = int.from_bytes(b"ARCF")
_SCHEMA = Path(__file__).with_name("schema.sql")
# A file in write-ahead mode wants a log even to be read, and so a writable folder.
_NO_LOG = ("SQLITE_READONLY_DIRECTORY", "SQLITE_CANTOPEN")
_LONGEST_CAUSE = 100  # SQLite may quote a whole damaged value
_JSON_COLUMNS = {
    "commands": {"sources", "settings", "limits"},
    "tasks": {"start"},
    "task_grids": {"grids"},
    "results": {"attempts", "programs", "authors", "chosen", "paths", "ranking"},
}


class Damaged(InputError):
    def __init__(self, path: Path, cause: object) -> None:
        super().__init__(
            f"{path} is damaged or is not a run: {cause}. Restore it from a copy, or start anew "
            "with --fresh or another --out"
        )


class Database:
    """One connection, which any thread may use."""

    def __init__(self, path: Path, *, writable: bool, may_create: bool = False) -> None:
        self.path, self._writable = path, writable
        self._lock = threading.RLock()
        self._has_log = Path(f"{path}-wal").exists()
        with self._explaining():
            if not may_create and not path.stat().st_size:  # SQLite would delete its log
                raise Damaged(path, "it is empty")
            self._connect("mode=rwc" if writable else "mode=ro")
            try:
                self._prepare(may_create)
            except BaseException:
                self._connection.close()
                raise

    def query(self, sql: str, *parameters: object) -> list[sqlite3.Row]:
        with self._lock:
            try:
                return self._connection.execute(sql, parameters).fetchall()
            except Exception:
                with self._explaining():  # entered only now, as it costs more than a small query
                    raise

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

    def migrate(self) -> None:
        """Brings the file to the current format, in one transaction."""
        if (found := self.value("PRAGMA user_version")) < FORMAT:
            with self.transaction() as sql:
                for older in range(found, FORMAT):
                    sql.execute(_MIGRATIONS[older])
                sql.execute(f"PRAGMA user_version = {FORMAT}")

    @contextmanager
    def snapshot(self) -> Iterator[None]:
        """The queries inside see one state of the file, whatever is written meanwhile."""
        with self._lock:
            self.query("SAVEPOINT snapshot")
            try:
                yield
            finally:
                self.query("RELEASE snapshot")

    @contextmanager
    def decoding(self) -> Iterator[None]:
        """For code that unpacks stored values: SQLite itself does not notice damage to those."""
        try:
            yield
        except InputError:
            raise
        except (ValueError, TypeError, LookupError, AttributeError, zlib.error) as error:
            raise Damaged(self.path, f"a stored value cannot be read ({error})") from error

    def close(self) -> None:
        with self._lock:
            if self._writable:
                # Leaves one file, which opens on read-only media. A reader or a full disk can
                # prevent that, and then the write-ahead log simply stays.
                with suppress(sqlite3.Error):
                    self._connection.execute("PRAGMA busy_timeout = 0")
                    self._connection.execute("PRAGMA journal_mode = DELETE")
            self._connection.close()

    def _connect(self, options: str) -> None:
        self._connection = sqlite3.connect(
            f"{self.path.absolute().as_uri()}?{options}",
            uri=True,
            check_same_thread=False,
            isolation_level=None,
        )
        self._connection.row_factory = sqlite3.Row

    def _is_empty(self) -> bool:
        count = "SELECT count(*) FROM sqlite_master"
        try:
            return not self._connection.execute(count).fetchone()[0]
        except sqlite3.OperationalError as error:
            if self._writable or self._has_log or error.sqlite_errorname not in _NO_LOG:
                raise
        self._connection.close()
        self._connect("immutable=1")  # a read-only folder with no log, so nobody is writing
        return not self.value(count)

    def _prepare(self, may_create: bool) -> None:
        empty = self._is_empty()
        if empty and not may_create:
            raise Damaged(self.path, "it is empty")
        if not empty:
            self._check_format()
            self._check_length()
            if self._writable:
                self._check_contents()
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
        if (found := self.value("PRAGMA user_version")) < 1:
            raise Damaged(self.path, "it has no format")
        if found > FORMAT:
            raise InputError(
                f"{self.path} has the newer format {found}, and this arcfast reads {FORMAT}; "
                "upgrade arcfast or use another folder"
            )

    def _check_length(self) -> None:
        """SQLite fills a part of a page with zeros. Beside a log, that part is in the log."""
        if not self._has_log and self.path.stat().st_size % self.value("PRAGMA page_size"):
            raise Damaged(self.path, "it is cut short")

    def _check_contents(self) -> None:
        """Decodes every stored value before a resume builds the submission from them."""
        if (verdict := self.value("PRAGMA quick_check(1)")) != "ok":
            raise Damaged(self.path, " ".join(verdict.split()))
        with self.decoding():
            for table, columns in _JSON_COLUMNS.items():
                for row in self._connection.execute(f"SELECT * FROM {table}"):
                    for name in columns.intersection(row.keys()):
                        json.loads(row[name])
            for (batch,) in self._connection.execute("SELECT batch FROM details"):
                zlib.decompress(batch)

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except UnicodeDecodeError as error:  # SQLite's own message quoted the damage
            raise Damaged(self.path, "its tables cannot be read") from error
        except (sqlite3.ProgrammingError, sqlite3.IntegrityError):
            raise
        except sqlite3.DatabaseError as error:
            # A plain error is a missing table or column, and one without a name is broken text.
            name = getattr(error, "sqlite_errorname", "SQLITE_ERROR")
            if name == "SQLITE_ERROR" or not isinstance(error, sqlite3.OperationalError):
                raise Damaged(self.path, str(error)[:_LONGEST_CAUSE]) from error
            if self._writable:
                raise StorageError(self.path, error) from None
            raise InputError(f"cannot read {self.path}: {error}") from None
