"""A run's folder: its name, its lock, and the files that users take from it."""

import fcntl
import hashlib
import json
import os
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import BinaryIO

from arcfast.errors import InputError
from arcfast.runs.database import StorageError
from arcfast.runs.identity import changed_settings
from arcfast.solver.settings import Settings, load_settings
from arcfast.text import file_stem
from arcfast.timing import span

DEFAULT_PARENT = Path("arcfast-runs")
DATABASE, SUBMISSION, PROGRAMS, REPORT = "run.db", "submission.json", "programs", "report.html"


def choose_folder(
    sources: Sequence[str], settings: Settings, out: Path | None, fresh: bool
) -> Path:
    """`out`, or the latest folder of this command; with `fresh`, the next of NAME, NAME-2..."""
    if out is not None and not fresh:
        return out
    first = out.resolve() if out else DEFAULT_PARENT / _default_name(sources, settings)
    latest = unused = first
    numbers = count(2)
    while (unused / DATABASE).exists():
        latest, unused = unused, Path(f"{first}-{next(numbers)}")
    return unused if fresh else latest


def _default_name(sources: Sequence[str], settings: Settings) -> str:
    # Only departures from the defaults count, so that a release's new settings rename nothing.
    defaults = load_settings(model=settings.model).without_limits()
    departures = changed_settings(defaults, settings.without_limits())
    # `tasks`, `tasks/` and `./tasks` are one source.
    places = sorted(os.path.relpath(source) for source in sources)
    identity = json.dumps([places, settings.model, departures], sort_keys=True)
    label = re.sub(r"\W+", "-", "-".join(Path(places[0]).parts[-2:]).removesuffix(".json"))
    digest = hashlib.sha256(identity.encode()).hexdigest()
    return f"{label[:32].strip('-') or 'tasks'}-{settings.strategy}-{digest[:8]}"


class Folder:
    """Holds the folder's lock until closed. The kernel frees the lock of a killed process."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._lock = self._take_lock()

    def write_submission(self, entries: Iterable[tuple[str, str]]) -> None:
        """Takes each task's id and its attempts as JSON."""
        lines = ",\n".join(f"{json.dumps(task_id)}: {attempts}" for task_id, attempts in entries)
        self._replace(self.path / SUBMISSION, f"{{\n{lines}\n}}\n", flush=True)

    def program_path(self, task_id: str) -> Path:
        return self.path / PROGRAMS / f"{file_stem(task_id)}.py"

    def write_program(self, task_id: str, source: str) -> None:
        self._replace(self.program_path(task_id), source.rstrip() + "\n", flush=False)

    def close(self) -> None:
        self._lock.close()

    def _take_lock(self) -> BinaryIO:
        try:
            self._refuse_foreign_files()
            self.path.mkdir(parents=True, exist_ok=True)
            lock = (self.path / ".lock").open("ab")
        except (FileExistsError, NotADirectoryError, PermissionError) as error:
            raise InputError(f"cannot use {self.path} as a folder: {error.strerror}") from None
        except OSError as error:
            raise StorageError(self.path, error.strerror) from None
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except OSError as error:
            lock.close()
            busy = isinstance(error, BlockingIOError)
            cause = "is in use by another arcfast process" if busy else f"cannot be locked: {error}"
            raise InputError(f"{self.path} {cause}; use another --out") from None
        return lock

    def _refuse_foreign_files(self) -> None:
        for name in (SUBMISSION, REPORT, PROGRAMS):
            if (self.path / name).exists() and not (self.path / DATABASE).exists():
                raise InputError(
                    f"{self.path / name} is not from an arcfast run and would be overwritten; "
                    "move it or use another --out"
                )

    def _replace(self, path: Path, text: str, *, flush: bool) -> None:
        """Readers see the old file or the new one, never a part of either."""
        draft = self.path / ".draft"
        try:
            path.parent.mkdir(exist_ok=True)
            with span("store"), draft.open("w", encoding="utf-8") as file:
                file.write(text)
                if flush:
                    file.flush()
                    os.fsync(file.fileno())
            draft.replace(path)
        except OSError as error:
            with suppress(OSError):
                draft.unlink()
            raise StorageError(path, error.strerror) from None
