"""A run's folder: its lock, and the files that users take from it."""

import logging
import os
from collections.abc import Container, Iterable
from itertools import count
from pathlib import Path
from typing import BinaryIO

from arcfast.errors import InputError
from arcfast.runs.storage.writing import StorageError, replace_file
from arcfast.tasks.decoder import Decoder
from arcfast.tasks.sources import RUN_FILE
from arcfast.tasks.submission import SUBMISSION, is_placeholder, submission_text
from arcfast.text import file_stem
from arcfast.timing import span

DATABASE, PROGRAMS, REPORT = RUN_FILE, "programs", "report.html"
_RESULT_FILES = (SUBMISSION, REPORT, PROGRAMS)

log = logging.getLogger(__name__)


class Folder:
    """Holds the folder's lock until closed. The kernel frees the lock of a killed process."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._lock = self._take_lock()
        self._draft = path / ".draft"  # one name, so that kills leave no more than one behind
        self._has_programs = False

    def write_submission(self, entries: Iterable[tuple[str, str]]) -> None:
        """Takes each task's id and its attempts as JSON."""
        self._replace(self.path / SUBMISSION, submission_text(entries), flush=True)

    def holds_results(self) -> bool:
        """Whether it has any file that a run would overwrite."""
        return any((self.path / name).exists() for name in _RESULT_FILES)

    def keep_unknown_attempts(self, known: Container[str]) -> None:
        """Copies the submission aside if it has attempts for tasks that are not `known`.

        That happens when the database is an older copy, or lost its last commits to a power cut.
        """
        try:
            text = (self.path / SUBMISSION).read_text(encoding="utf-8")
            entries = Decoder().decode(text)[0].items()
            lost = sum(name not in known and not is_placeholder(entry) for name, entry in entries)
        except (OSError, ValueError, AttributeError):  # missing or unreadable, so nothing to lose
            return
        if lost:
            names = (self.path / f"submission-kept-{number}.json" for number in count(1))
            copy = next(path for path in names if not path.exists())
            self._replace(copy, text, flush=True)
            log.warning(
                "%s lacks the results of %d tasks of the submission, which is kept as %s",
                *(self.path / DATABASE, lost, copy),
            )

    def has_program(self, task_id: str) -> bool:
        return os.path.exists(self._program_path(task_id))  # noqa: PTH110

    def remove_program(self, task_id: str, as_written: str | None) -> None:
        """Moves the file aside instead if it is not `as_written`, since then a user edited it."""
        path = Path(self._program_path(task_id))
        try:
            if as_written is not None and path.read_bytes() == as_written.encode():
                path.unlink()
                return
            folders = (self.path / f"{PROGRAMS}-kept-{number}" for number in count(1))
            folder = next(each for each in folders if not (each / path.name).exists())
            folder.mkdir(exist_ok=True)
            path.rename(folder / path.name)
        except OSError as error:
            raise StorageError(path, error) from None
        log.warning("%s was edited, and is kept as %s", path, folder / path.name)

    def write_program(self, task_id: str, text: str) -> None:
        if not self._has_programs:
            try:
                (self.path / PROGRAMS).mkdir(exist_ok=True)
            except OSError as error:
                raise StorageError(self.path / PROGRAMS, error) from None
            self._has_programs = True
        self._replace(self._program_path(task_id), text, flush=False)

    def close(self) -> None:
        self._lock.close()

    def _program_path(self, task_id: str) -> str:
        """Not a Path, which takes longer to make than the file takes to write."""
        return f"{self.path}/{PROGRAMS}/{file_stem(task_id)}.py"

    def _take_lock(self) -> BinaryIO:
        import fcntl  # here, so that a run can be read where there is none

        try:
            self._refuse_foreign_files()
            self.path.mkdir(parents=True, exist_ok=True)
            lock = (self.path / ".lock").open("ab")
        except (FileExistsError, NotADirectoryError, PermissionError) as error:
            raise InputError(f"cannot use {self.path} as a folder: {error.strerror}") from None
        except OSError as error:
            raise StorageError(self.path, error) from None
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except OSError as error:
            lock.close()
            busy = isinstance(error, BlockingIOError)
            cause = "is in use by another arcfast process" if busy else f"cannot be locked: {error}"
            raise InputError(f"{self.path} {cause}; use another --out") from None
        return lock

    def _refuse_foreign_files(self) -> None:
        for name in _RESULT_FILES:
            if (self.path / name).exists() and not (self.path / DATABASE).exists():
                raise InputError(
                    f"{self.path / name} is not from an arcfast run and would be overwritten; "
                    "move it or use another --out"
                )

    def _replace(self, path: Path | str, text: str, *, flush: bool) -> None:
        with span("store"):
            replace_file(path, text, flush=flush, draft=self._draft)
