"""Finds the tasks and answers in a file's documents, in each layout that data sets come in."""

import logging
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np

from arcfast.errors import InputError
from arcfast.tasks.decoder import Document, decoded_grid, is_json_text, unquoted
from arcfast.tasks.grids import Answers
from arcfast.tasks.parse import own_id, parse_answers, task_grids
from arcfast.tasks.task import Puzzle, content_hash
from arcfast.text import storable

# How deeply each thing nests its cells.
_GRID, _PAIR, _TASK = 2, 3, 4
_SCALARS = (str, int, float)
_TASK_KEY = re.compile(r"""["'](train|test|examples)["']\s*:\s*[\[{"']""")  # in a string
_ANSWERS_START = re.compile(r"\s*(\[\s*){3}\d")  # of a string
_ID_DIGITS = 12  # enough that a million tasks seldom share any
_LINES_TO_GIVE_UP = 1000  # if none of them is meant as a task
_NO_TASK = 'is neither a task (an object with "train" and "test", or pairs) nor a set of them'

log = logging.getLogger(__name__)


class Entry(NamedTuple):
    """A task, or only its answers, or else what is wrong with it."""

    id: str | None  # None only beside a fault
    file: str
    puzzle: Puzzle | None = None
    answers: Answers = ()
    fault: str | None = None


def no_task(file: str) -> Entry:
    return Entry(None, file, fault=f"{file}: {_NO_TASK}")


class FileReader:
    """A task that has no id is named after its grids, so that no edit of the file renames it."""

    def __init__(self, file: str, stem: str | None) -> None:
        self._file, self._stem = file, stem
        self._repeats: Counter[str] = Counter()

    def entries(self, documents: Iterable[Document]) -> list[Entry]:
        """Empty if the file is about something else."""
        entries: list[Entry] = []
        pairs, non_tasks, broken = [], 0, 0
        try:
            for value, line in documents:
                place = self._file if line is None else f"{self._file}, line {line}"
                if isinstance(value, InputError):
                    broken += 1
                    entries.append(Entry(None, self._file, fault=f"{place}: {value}"))
                elif isinstance(value, list) and value and _task_of_pair(value[0]):
                    entries += self._from_pairs(value)
                elif _is_task(value):
                    entries.append(self._task(None if line else self._stem, value, place))
                elif _depth(value) == _PAIR and (isinstance(value, dict) or len(value) == 2):
                    pairs.append(value)
                elif found := list(self._collection(value, place)):
                    entries += found
                else:
                    non_tasks += 1
                    entries.append(no_task(place))
                if non_tasks + broken == len(entries) == _LINES_TO_GIVE_UP and not pairs:
                    return entries[:1] if broken else []
        except InputError as error:  # the file itself, so what was read of it is in doubt too
            return [Entry(self._stem, self._file, fault=f"{self._file}: {error}")]
        entries += self._from_pairs(pairs)
        return entries if len(entries) > non_tasks else []

    def _from_pairs(self, pairs: Iterable[Any]) -> list[Entry]:
        """They are one task, unless they say which task each belongs to."""
        tasks: defaultdict[str | None, list[Any]] = defaultdict(list)
        for pair in pairs:
            tasks[_task_of_pair(pair) or self._stem].append(pair)
        return [self._task(name, own, self._file) for name, own in tasks.items()]

    def _collection(self, value: Any, place: str) -> Iterator[Entry]:
        if isinstance(value, list) and _holds_tasks(value):
            for index, item in enumerate(value):
                yield self._task(None, item, f"{place}, item {index}")
        elif isinstance(value, dict) and _is_task(value.get("task")) and own_id(value):
            yield self._task(own_id(value), value["task"], place)
        elif isinstance(value, dict) and (key := _wrapping_key(value)):
            yield from self._collection(value[key], place)
        elif isinstance(value, dict):
            yield from self._keyed(value, place)

    def _keyed(self, document: dict[str, Any], place: str) -> Iterator[Entry]:
        """`{id: task}` or `{id: answers}`."""
        only_answers = not any(map(_is_task, document.values()))
        if only_answers and not any(map(_is_answers, document.values())):
            return
        for key in sorted(document):
            value, name = document[key], storable(key)
            if _is_extra(value):
                log.warning("%s: %r is not a task and is skipped", place, key)
            elif only_answers:
                yield self._answers(name, value, place)
            else:
                yield self._task(name, value, place)

    def _task(self, name: str | None, document: Any, place: str) -> Entry:
        try:
            if isinstance(document, str):
                document = unquoted(document, "the task")
            name = own_id(document) if name is None else name
            examples, test_inputs, answers = task_grids(document, decoded_grid)
        except InputError as error:
            return self._faulty(name, place, error)
        if name is None:
            name = content_hash(examples, test_inputs)[:_ID_DIGITS]
            self._repeats[name] = count = self._repeats.get(name, 0) + 1
            name = name if count == 1 else f"{name}-{count}"
        return Entry(name, self._file, Puzzle(name, examples, test_inputs), answers)

    def _answers(self, name: str, document: Any, place: str) -> Entry:
        try:
            return Entry(name, self._file, answers=parse_answers(document, decoded_grid))
        except InputError as error:
            return self._faulty(name, place, error)

    def _faulty(self, name: str | None, place: str, error: InputError) -> Entry:
        named = "" if name is None else f"task {name!r}: "
        return Entry(name, self._file, fault=f"{place}: {named}{error}")


def _depth(value: Any) -> int:
    """The levels of lists down to the first cell. An object counts only if it is a pair."""
    levels = 0
    while isinstance(value, list) and value:
        levels, value = levels + 1, value[0]
    if isinstance(value, dict):
        given = value.get("input")
        is_grid = isinstance(given, list | np.ndarray) or is_json_text(given)
        return levels + _PAIR if is_grid and "train" not in value else 0
    return levels + _GRID * isinstance(value, np.ndarray)


def _task_of_pair(value: Any) -> str | None:
    # Not its "id", which numbers the rows of a table.
    named = isinstance(value, dict) and "task_id" in value and _depth(value) == _PAIR
    return storable(str(value["task_id"])) if named else None


def _is_task(value: Any) -> bool:
    """Whether it is meant as one, even if it is malformed."""
    if isinstance(value, list):
        return any(_depth(item) == _PAIR for item in value)
    if not isinstance(value, dict):
        return is_json_text(value) and bool(_TASK_KEY.search(value))
    # `{"train": 0.8}` and `{"train": ["007bbfb7"]}` are settings and splits, not broken tasks.
    for key in ("train", "test"):
        part = value.get(key)
        if isinstance(part, list) and not (part and isinstance(part[0], _SCALARS)):
            return True
        if is_json_text(part[0] if isinstance(part, list) else part):
            return True
        if isinstance(part, dict) and "input" in part:
            return True
    pairs = value.get("examples")
    return is_json_text(pairs) or (isinstance(pairs, list) and _is_task(pairs))


def _wrapping_key(document: dict[str, Any]) -> str | None:
    """The key of a set of tasks that is wrapped, as in `{"version": 2, "tasks": [...]}`."""
    if any(map(_is_task, document.values())):
        return None
    return next((key for key in ("tasks", "data") if _holds_tasks(document.get(key))), None)


def _holds_tasks(value: Any) -> bool:
    items = value.values() if isinstance(value, dict) else value
    return isinstance(value, dict | list) and any(map(_is_task, items))


def _is_answers(value: Any) -> bool:
    if isinstance(value, str):
        return bool(_ANSWERS_START.match(value))
    return isinstance(value, list) and _depth(value) == _GRID + 1


def _is_extra(value: Any) -> bool:
    """Whether this is a note beside the tasks, such as `"version": 2` or `"meta": {...}`."""
    if isinstance(value, dict):
        return bool(value) and not value.keys() & {"train", "test", "examples"}
    return isinstance(value, _SCALARS) and not (_is_task(value) or _is_answers(value))
