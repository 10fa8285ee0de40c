"""Finds the tasks that a name stands for: a file, a folder or a bundled set, and any ids."""

import logging
import os
from collections.abc import Container, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

from arcfast.errors import InputError, located
from arcfast.tasks.bundled import BUNDLED_SETS, read_bundled
from arcfast.tasks.catalogue import Catalogue
from arcfast.tasks.grids import Answers
from arcfast.tasks.jsonfile import read_json
from arcfast.tasks.parse import parse_answers
from arcfast.tasks.task import Task
from arcfast.text import storable

Source: TypeAlias = str | os.PathLike[str]

log = logging.getLogger(__name__)


class _Entry(NamedTuple):
    """A task or a list of answers, found but not yet checked."""

    id: str
    document: Any
    origin: str
    only_answers: bool = False


def load_tasks(*sources: Source) -> list[Task]:
    """Reads task files, folders of them, Kaggle files and bundled sets such as "arc1/train".

    `SOURCE:ID,ID` picks tasks in that order; otherwise a source's tasks come in order of id.
    A Kaggle solutions file gives its answers to the tasks of the other sources.
    """
    tasks = _gather(sources).tasks()
    if not tasks:
        names = ", ".join(map(str, sources)) or "load_tasks()"
        raise InputError(f"{names}: no tasks. A solutions file needs its challenges file too")
    return tasks


def load_answers(*sources: Source) -> dict[str, Answers]:
    """The test answers in the same sources, by task id."""
    return _gather(sources).answers


def _gather(sources: Sequence[Source]) -> Catalogue:
    catalogue = Catalogue()
    for source in sources:
        for entry in _chosen_entries(os.fspath(source)):
            with located(entry.origin):
                if entry.only_answers:
                    with located(f"task {entry.id!r}"):
                        answers = parse_answers(entry.document)
                    catalogue.add_answers(entry.id, answers, entry.origin)
                else:
                    catalogue.add_task(Task.from_dict(entry.document, entry.id), entry.origin)
    return catalogue


def _chosen_entries(source: str) -> Iterator[_Entry]:
    name, colon, listed = source.rpartition(":")
    if not colon or os.path.exists(source):  # noqa: PTH110 (Path.exists raises on a long name)
        return _entries(source)
    chosen: dict[str, list[_Entry]] = {part.strip(): [] for part in listed.split(",")}
    for entry in _entries(name, chosen):
        if entry.id in chosen:
            chosen[entry.id].append(entry)
    if missing := [task_id for task_id, found in chosen.items() if not found]:
        raise InputError(f"{name}: has no task {', '.join(map(repr, missing))}")
    return (entry for found in chosen.values() for entry in found)


def _entries(name: str, ids: Container[str] | None = None) -> Iterator[_Entry]:
    if os.path.isdir(name):  # noqa: PTH112
        yield from _folder_entries(Path(name))
    elif os.path.exists(name):  # noqa: PTH110
        if not (entries := _file_entries(Path(name))):
            raise InputError(
                f'{name}: is neither a task (an object with "train" and "test") '
                "nor a Kaggle challenges or solutions file"
            )
        yield from entries
    elif name in BUNDLED_SETS:
        yield from _keyed_entries(read_bundled(name, ids), name)
    else:
        raise InputError(f"{name}: no such file, folder or set ({', '.join(BUNDLED_SETS)})")


def _folder_entries(folder: Path) -> Iterator[_Entry]:
    try:
        paths = sorted(folder.iterdir(), key=lambda path: (path.stem, path.name))
    except OSError as error:
        raise InputError(f"{folder}: cannot be read: {error.strerror}") from None
    found = False
    for path in paths:
        if path.suffix.lower() == ".json" and not path.name.startswith(".") and path.is_file():
            entries = _file_entries(path)
            if not entries:
                log.warning("%s holds no task and is skipped", path)
            found = found or bool(entries)
            yield from entries
    if not found:
        raise InputError(f"{folder}: holds no .json task files (subfolders are not searched)")


def _file_entries(path: Path) -> list[_Entry]:
    with located(path):
        document = read_json(path)
    if _is_task(document):
        return [_Entry(storable(path.stem), document, str(path))]
    return _keyed_entries(document, str(path)) if isinstance(document, dict) else []


def _keyed_entries(document: dict[str, Any], origin: str) -> list[_Entry]:
    """The entries of `{id: task}` or `{id: answers}`; a malformed one is kept, to be refused."""
    only_answers = not any(map(_is_task, document.values()))
    if only_answers and not any(map(_is_answers, document.values())):
        return []
    entries = []
    for key, value in sorted(document.items()):
        if _is_extra(value):
            log.warning("%s: %r is not a task and is skipped", origin, key)
        else:
            entries.append(_Entry(storable(key), value, origin, only_answers))
    return entries


def _is_task(value: Any) -> bool:
    if not isinstance(value, dict):
        return False
    # `{"train": 0.8}` and `{"train": ["007bbfb7"]}` are settings and splits, not broken tasks.
    parts = [part for key in ("train", "test") if isinstance(part := value.get(key), list)]
    return any(not part or not isinstance(part[0], str | int | float) for part in parts)


def _is_answers(value: Any) -> bool:
    for _ in ("grids", "rows"):
        if not isinstance(value, list) or not value:
            return False
        value = value[0]
    return isinstance(value, list)


def _is_extra(value: Any) -> bool:
    """Whether this is a note beside the tasks, such as `"version": 2` or `"meta": {...}`."""
    if isinstance(value, dict):
        return bool(value) and not value.keys() & {"train", "test"}
    return isinstance(value, str | int | float)
