"""Turns decoded JSON into grids and tasks, or says exactly where it is wrong."""

import reprlib
from collections.abc import Mapping
from itertools import chain
from typing import Any

import numpy as np

from arcfast.errors import InputError
from arcfast.tasks.jsonfile import located
from arcfast.tasks.task import Answers, Example, Grid, Puzzle, Task

MAX_SIDE = 30
MAX_PAIRS = 100
COLOURS = frozenset(range(10))


def parse_task(document: Any, task_id: str = "task") -> Task:
    """A task from `{"train": [{"input": G, "output": G}], "test": [{"input": G}]}`."""
    with located(f"task {task_id!r}"):
        train, test = _pairs(document, "train"), _pairs(document, "test")
        examples = tuple(
            Example(_grid_at(pair, "input", place), _grid_at(pair, "output", place))
            for place, pair in train
        )
        test_inputs = tuple(_grid_at(pair, "input", place) for place, pair in test)
        answers = tuple(
            None if pair.get("output") is None else _grid_at(pair, "output", place)
            for place, pair in test
        )
    return Task(Puzzle(task_id, examples, test_inputs), answers)


def parse_answers(document: Any, task_id: str) -> Answers:
    """One task's entry in a Kaggle solutions file."""
    with located(f"task {task_id!r}"):
        if not isinstance(document, list) or not document:
            raise InputError(f"expected a list of grids, found {reprlib.repr(document)}")
        return tuple(parse_grid(grid, f"answer[{index}]") for index, grid in enumerate(document))


def parse_grid(rows: Any, place: str) -> Grid:
    """A read-only grid from a list of rows or an array. 3.0 counts as 3."""
    if isinstance(rows, np.ndarray):
        rows = rows.tolist()
    _check_shape(rows, place)
    cells = list(chain.from_iterable(rows))
    if set(map(type, cells)) != {int} or not COLOURS.issuperset(cells):
        width = len(rows[0])
        cells = [_colour(cell, place, *divmod(index, width)) for index, cell in enumerate(cells)]
    return np.ndarray((len(rows), len(rows[0])), np.uint8, bytes(cells))


def _pairs(document: Any, key: str) -> list[tuple[str, Mapping[str, Any]]]:
    what = "examples" if key == "train" else "test inputs"
    pairs = document.get(key) if isinstance(document, Mapping) else None
    if not isinstance(pairs, list) or not pairs:
        raise InputError(f'no {what}: "{key}" must be a list of one or more')
    if len(pairs) > MAX_PAIRS:
        raise InputError(f'"{key}" has {len(pairs)} {what}; the limit is {MAX_PAIRS}')
    for index, pair in enumerate(pairs):
        if not isinstance(pair, Mapping):
            raise InputError(f'{key}[{index}] must be an object with an "input" grid')
    return [(f"{key}[{index}]", pair) for index, pair in enumerate(pairs)]


def _grid_at(pair: Mapping[str, Any], key: str, place: str) -> Grid:
    if key not in pair:
        raise InputError(f'{place} has no "{key}" grid')
    return parse_grid(pair[key], f"{place}.{key}")


def _check_shape(rows: Any, place: str) -> None:
    if not isinstance(rows, list) or not set(map(type, rows)) <= {list}:
        raise InputError(f"{place} must be a list of rows, found {reprlib.repr(rows)}")
    if not any(rows):
        raise InputError(f"{place} is an empty grid")
    width = len(rows[0])
    if set(map(len, rows)) != {width}:
        index = next(index for index, row in enumerate(rows) if len(row) != width)
        raise InputError(
            f"{place} is ragged: row {index} has {len(rows[index])} cells and row 0 has {width}"
        )
    if max(len(rows), width) > MAX_SIDE:
        raise InputError(f"{place} is {len(rows)}x{width}; the limit is {MAX_SIDE}x{MAX_SIDE}")


def _colour(cell: Any, place: str, row: int, column: int) -> int:
    if isinstance(cell, int | float | np.number) and type(cell) is not bool and cell in COLOURS:
        return int(cell)
    raise InputError(
        f"{place}, row {row}, column {column}: {reprlib.repr(cell)} is not a colour "
        "(a whole number from 0 to 9)"
    )
