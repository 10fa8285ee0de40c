"""The submission format: `{id: [{"attempt_1": G, "attempt_2": G}, ...]}`."""

import json
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np

from arcfast.errors import InputError, located
from arcfast.tasks.grids import Grid, parse_grid
from arcfast.tasks.jsonfile import read_json

Attempts: TypeAlias = Sequence[Sequence[Grid]]
"""For each test input, its two attempts."""

KEYS = ("attempt_1", "attempt_2")


def attempts_json(attempts: Attempts) -> str:
    """One task's entry in a submission."""
    entry = [
        {key: grid.tolist() for key, grid in zip(KEYS, pair, strict=True)} for pair in attempts
    ]
    return json.dumps(entry, separators=(",", ":"))


@cache
def placeholder_json(test_count: int) -> str:
    """A valid entry for a task that has no result yet."""
    return attempts_json([(np.zeros((1, 1), np.uint8), np.ones((1, 1), np.uint8))] * test_count)


def load_submission(path: Path) -> dict[str, Attempts]:
    with located(path):
        document = read_json(path)
        if not isinstance(document, dict):
            raise InputError("is not a submission: expected an object of task ids")
        return {task_id: parse_attempts(entry, task_id) for task_id, entry in document.items()}


def parse_attempts(entry: Any, task_id: str) -> Attempts:
    with located(f"task {task_id!r}"):
        if not isinstance(entry, list):
            raise InputError("expected a list with the attempts for each test input")
        return [_parse_pair(pair, f"test[{index}]") for index, pair in enumerate(entry)]


def _parse_pair(pair: Any, place: str) -> list[Grid]:
    if not isinstance(pair, dict) or not pair.keys() >= set(KEYS):
        raise InputError(f'{place} must be an object with "attempt_1" and "attempt_2"')
    return [parse_grid(pair[key], f"{place}.{key}") for key in KEYS]
