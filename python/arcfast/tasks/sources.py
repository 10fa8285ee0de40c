"""Finds the tasks that a name stands for: a file, a folder or a bundled set, and any ids."""

import gc
import logging
import os
from collections.abc import Container, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TypeAlias

from arcfast.errors import InputError
from arcfast.tasks.bundled import BUNDLED_SETS, read_bundled
from arcfast.tasks.catalogue import Catalogue, with_distinct_ids
from arcfast.tasks.files import STDIN, is_json_name, read_documents, stem_of
from arcfast.tasks.grids import Answers
from arcfast.tasks.layouts import Entry, FileReader, no_task
from arcfast.tasks.task import Task

Source: TypeAlias = str | os.PathLike[str]

RUN_FILE = "run.db"  # marks a run's folder
_MOST_NAMED = 100

log = logging.getLogger(__name__)


def load_tasks(*sources: Source, strict: bool = False) -> list[Task]:
    """Reads task files, folders of them, "-" for standard input, and sets such as "arc1/train".

    `SOURCE:ID,ID` picks tasks in that order. A Kaggle solutions file gives its answers to the
    tasks of the other sources. A bad task is logged as an error and left out; it raises an
    InputError if no task is left, or with `strict`.
    """
    with _without_garbage_collection():
        catalogue = _gather(sources)
        tasks = catalogue.tasks()
    _report(catalogue.faults, fatal=strict or not tasks)
    if not tasks:
        names = ", ".join(map(str, sources)) or "load_tasks()"
        raise InputError(f"{names}: no tasks. A solutions file needs its challenges file too")
    return tasks


def load_answers(*sources: Source) -> dict[str, Answers]:
    """The test answers in the same sources, by task id."""
    with _without_garbage_collection():
        catalogue = _gather(sources)
    _report(catalogue.faults, fatal=not catalogue.answers)
    return catalogue.answers


def _report(faults: Sequence[str], fatal: bool) -> None:
    if faults and fatal:
        more = f" (and {len(faults) - 1:,} more)" * (len(faults) > 1)
        raise InputError(faults[0] + more)
    for fault in faults[:_MOST_NAMED]:
        log.error("%s; it is left out", fault)
    if len(faults) > _MOST_NAMED:
        log.error("%s more bad tasks are left out", f"{len(faults) - _MOST_NAMED:,}")


def _gather(sources: Sequence[Source]) -> Catalogue:
    entries = [entry for source in sources for entry in _chosen_entries(os.fspath(source))]
    return Catalogue(with_distinct_ids(entries, even_copies=False) if len(sources) > 1 else entries)


@contextmanager
def _without_garbage_collection() -> Iterator[None]:
    # What is loaded has no cycles, and looking for them takes a third of the time on small grids.
    collecting = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if collecting:
            gc.enable()


def _chosen_entries(source: str) -> Sequence[Entry]:
    name, colon, listed = source.rpartition(":")
    if not colon or os.path.exists(source):  # noqa: PTH110 (Path.exists raises on a long name)
        return _entries(source)
    chosen: dict[str, list[Entry]] = {part.strip(): [] for part in listed.split(",")}
    entries = _entries(name, chosen)
    for entry in entries:
        if entry.id in chosen:
            chosen[entry.id].append(entry)
    if missing := [task_id for task_id, found in chosen.items() if not found]:
        cause = next((f" ({entry.fault})" for entry in entries if entry.fault), "")
        raise InputError(f"{name}: has no task {', '.join(map(repr, missing))}{cause}")
    return [entry for found in chosen.values() for entry in found]


def _entries(name: str, ids: Container[str] | None = None) -> Sequence[Entry]:
    if name == STDIN:
        return FileReader("stdin", None).entries(read_documents(name)) or [no_task("stdin")]
    if os.path.isdir(name):  # noqa: PTH112
        if not (entries := list(_folder_entries(Path(name), set()))):
            if Path(name, RUN_FILE).exists():
                raise InputError(f"{name}: is a run's folder; name the tasks that it was given")
            raise InputError(f"{name}: holds no task files (.json or .jsonl, gzipped or not)")
        return with_distinct_ids(entries, even_copies=True)
    if os.path.exists(name):  # noqa: PTH110
        return _file_entries(name) or [no_task(name)]
    if name in BUNDLED_SETS:
        return FileReader(name, None).entries([(read_bundled(name, ids), None)])
    raise InputError(f"{name}: no such file, folder or set ({', '.join(BUNDLED_SETS)})")


def _folder_entries(folder: Path, seen: set[Path]) -> Iterator[Entry]:
    """Its own files, then its subfolders but for hidden ones and runs."""
    seen.add(folder.resolve())  # links can lead in a circle
    try:
        found = sorted(os.scandir(folder), key=lambda item: (stem_of(item.name), item.name))
        files = [item.name for item in found if is_json_name(item.name) and item.is_file()]
        inner = [folder / item.name for item in found if item.name[0] != "." and item.is_dir()]
    except OSError as error:
        yield Entry(None, str(folder), fault=f"{folder}: cannot be read: {error.strerror}")
        return
    for name in files:
        if not (entries := _file_entries(str(folder / name))):
            log.warning("%s holds no task and is skipped", folder / name)
        yield from entries
    for path in inner:
        if path.resolve() not in seen and not os.path.exists(path / RUN_FILE):  # noqa: PTH110
            yield from _folder_entries(path, seen)


def _file_entries(name: str) -> list[Entry]:
    return FileReader(name, stem_of(name)).entries(read_documents(name))
