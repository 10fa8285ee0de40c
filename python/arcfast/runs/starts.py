"""Programs that a user gives the solver to start from."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Collection, Iterable
from pathlib import Path

from arcfast.errors import InputError
from arcfast.sandbox.files import ProgramFiles
from arcfast.text import file_stem


class Starts:
    """A file is offered on every task. In a folder, `ID.py` is offered on task ID alone."""

    def __init__(self, places: Iterable[Path] = (), task_ids: Collection[str] = ()) -> None:
        self._general: dict[str, str] = {}  # sources, by path
        self._particular: defaultdict[str, dict[str, str]] = defaultdict(dict)  # by file stem
        self.unused: list[Path] = []  # folders with no file for any of the tasks
        for place in places:
            if place.suffix.lower() == ".json":
                raise InputError(f"--start takes a Python file or a folder of them, not {place}")
            files = ProgramFiles([place])
            sources = dict(zip(files.paths, files, strict=True))
            if not place.is_dir():
                self._general |= sources
                continue
            stems = {path: Path(path).stem for path in sources}
            if not {name for task in task_ids for name in _stems(task)} & set(stems.values()):
                self.unused.append(place)
            for path, stem in stems.items():
                self._particular[stem][path] = sources[path]

    def of(self, task_id: str) -> dict[str, str]:
        """Sources, by path."""
        own = (self._particular.get(stem, {}) for stem in _stems(task_id))
        return {path: source for files in own for path, source in files.items()} | self._general

    @property
    def digest(self) -> str | None:
        """Of what is offered on which task, wherever the files lie. None if nothing is."""
        if not self._general and not self._particular:
            return None
        particular = {stem: list(files.values()) for stem, files in self._particular.items()}
        content = json.dumps([list(self._general.values()), particular], sort_keys=True)
        return hashlib.sha256(content.encode()).hexdigest()[:12]


def _stems(task_id: str) -> list[str]:
    """As a user would name its file, and as a run does."""
    return [task_id, file_stem(task_id)]
