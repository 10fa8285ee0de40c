"""Gathers tasks and answers from several files, so that each id has one meaning."""

import os
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from arcfast.errors import InputError
from arcfast.tasks.grids import Answers, same_grid
from arcfast.tasks.layouts import Entry
from arcfast.tasks.task import Puzzle, Task
from arcfast.text import storable


class Catalogue:
    """An entry that is faulty, or at odds with an earlier one, is left out."""

    def __init__(self, entries: Iterable[Entry]) -> None:
        self.answers: dict[str, Answers] = {}
        self.faults: list[str] = []
        self._puzzles: dict[str, Puzzle] = {}
        self._files: dict[str, str] = {}
        for entry in entries:
            if entry.fault or entry.id is None:
                self.faults.append(str(entry.fault))
                continue
            try:
                self._add(entry.id, entry)
            except InputError as error:
                self.faults.append(f"{entry.file}: task {entry.id!r}: {error}")

    def tasks(self) -> list[Task]:
        return [Task(puzzle, self.answers[task_id]) for task_id, puzzle in self._puzzles.items()]

    def _add(self, task_id: str, entry: Entry) -> None:
        answers = entry.answers
        if task_id in self._files:
            known, first = self._puzzles.get(task_id), self._files[task_id]
            if known and entry.puzzle and known.content_hash() != entry.puzzle.content_hash():
                raise InputError(f"a different task has the same id in {first}")
            answers = _joined(self.answers[task_id], answers, first)
        self._files.setdefault(task_id, entry.file)
        self.answers[task_id] = answers
        if entry.puzzle:
            self._puzzles.setdefault(task_id, entry.puzzle)


def _joined(known: Answers, answers: Answers, first: str) -> Answers:
    if len(known) != len(answers):
        raise InputError(f"has {len(answers)} tests here and {len(known)} in {first}")
    pairs = list(zip(known, answers, strict=True))
    for index, (old, new) in enumerate(pairs):
        if old is not None and new is not None and not same_grid(old, new):
            raise InputError(f"test[{index}] has another answer in {first}")
    return tuple(new if old is None else old for old, new in pairs)


def with_distinct_ids(entries: Sequence[Entry], *, even_copies: bool) -> Sequence[Entry]:
    """Where different folders have different tasks of one id, puts the folder before the id.

    With `even_copies`, it does the same for one task in two files of one name.
    """
    if len({entry.id for entry in entries}) == len(entries):
        return entries
    places: defaultdict[str, list[int]] = defaultdict(list)
    for index, entry in enumerate(entries):
        if entry.id is not None:
            places[entry.id].append(index)
    renamed = list(entries)
    for task_id, indices in places.items():
        if len(indices) > 1 and _are_different_tasks([entries[i] for i in indices], even_copies):
            folders = {index: _path(entries[index]).parent for index in indices}
            root = os.path.commonpath(list(folders.values()))
            for index, folder in folders.items():
                prefix = "".join(f"{part}/" for part in folder.relative_to(root).parts)
                renamed[index] = _renamed(entries[index], storable(prefix) + task_id)
    return renamed


def _are_different_tasks(same_id: Sequence[Entry], even_copies: bool) -> bool:
    # A faulty task counts, so that mending it renames no other.
    tasks = [entry for entry in same_id if entry.puzzle or entry.fault]
    paths = set(map(_path, tasks))
    if len({path.parent for path in paths}) < 2:
        return False
    copies = even_copies and len({path.name for path in paths}) < len(paths)
    return copies or len({task.puzzle and task.puzzle.content_hash() for task in tasks}) > 1


def _path(entry: Entry) -> Path:
    return Path(os.path.abspath(entry.file))  # noqa: PTH100 (a link keeps its own folder)


def _renamed(entry: Entry, name: str) -> Entry:
    return entry._replace(id=name, puzzle=entry.puzzle and replace(entry.puzzle, id=name))
