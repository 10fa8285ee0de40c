"""Submissions. arcfast writes `{id: [{"attempt_1": G, "attempt_2": G}, ...]}`, and reads what
other solvers write too."""

import json
import logging
import os
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np

from arcfast.errors import InputError, located
from arcfast.tasks.csv_submission import read_csv
from arcfast.tasks.decoder import Decoder, decoded_grid
from arcfast.tasks.files import is_json_name, read_text, stem_of
from arcfast.tasks.grids import Grid
from arcfast.text import storable

Attempts: TypeAlias = Sequence[Sequence[Grid]]
"""For each test input, its two attempts; fewer where another solver gave no valid grid."""

SUBMISSION = "submission.json"
KEYS = ("attempt_1", "attempt_2")
PLACEHOLDERS = (np.zeros((1, 1), np.uint8), np.ones((1, 1), np.uint8))
_MOST_TESTS = 10_000  # bounds the index that a file may give an attempt
_MOST_NAMED = 3

log = logging.getLogger(__name__)


def attempts_json(attempts: Attempts) -> str:
    """One task's entry in a submission."""
    entry = [
        {key: grid.tolist() for key, grid in zip(KEYS, pair, strict=True)} for pair in attempts
    ]
    return json.dumps(entry, separators=(",", ":"))


@cache
def placeholder_json(test_count: int) -> str:
    """A valid entry for a task that has no result yet."""
    return attempts_json([PLACEHOLDERS] * test_count)


def is_placeholder(entry: Any) -> bool:
    """For an entry as `Decoder` gives it."""
    text = json.dumps(entry, separators=(",", ":"), default=np.ndarray.tolist)
    return isinstance(entry, list) and text == placeholder_json(len(entry))


def submission_text(entries: Iterable[tuple[str, str]]) -> str:
    """From each task's id and its attempts as JSON."""
    lines = ",\n".join(f"{json.dumps(task_id)}: {attempts}" for task_id, attempts in entries)
    return f"{{\n{lines}\n}}\n"


def load_submission(source: str | os.PathLike[str]) -> dict[str, Attempts]:
    """Reads Kaggle's JSON or its CSV of 2020, a run's folder, or a folder of one file a task.

    An attempt that is no valid grid is left out, with a warning.
    """
    name, faults = os.fspath(source), list[str]()
    if os.path.isdir(name) and Path(name, SUBMISSION).exists():  # noqa: PTH112
        name = str(Path(name, SUBMISSION))
    with located(name):
        entries = _folder(Path(name), faults) if os.path.isdir(name) else _file(name)  # noqa: PTH112
        if entries and not any(map(_is_entry, entries.values())):
            raise InputError(f'is not a submission: no task has a list of "{KEYS[0]}" objects')
    submission = {
        storable(task_id): list(_attempts(entry, f"task {task_id!r}", faults))
        for task_id, entry in entries.items()
    }
    if faults:
        named = "; ".join(faults[:_MOST_NAMED]) + "; ..." * (len(faults) > _MOST_NAMED)
        log.warning("%s: %d empty or invalid, and so wrong: %s", name, len(faults), named)
    return dict(submission)


def _file(name: str) -> dict[str, Any]:
    text = read_text(name)
    if text.lstrip()[:1] not in "{[":
        return {  # of its three attempts, the first two count
            task_id: [dict(zip(KEYS, [*grids, [], []], strict=False)) for grids in tests]
            for task_id, tests in read_csv(text).items()
        }
    document, *others = Decoder().decode(text)
    if _is_entry(document) and not others:
        return {stem_of(name): document}
    if others or not isinstance(document, dict):
        raise InputError("is not a submission: expected one object of task ids")
    return document


def _folder(folder: Path, faults: list[str]) -> dict[str, Any]:
    """As arc-agi-benchmarking writes it. A broken file costs only its own task."""
    entries = {}
    for path in sorted(folder.glob("*")):
        if is_json_name(path.name) and path.is_file():
            try:
                entries[stem_of(path.name)] = Decoder().decode(read_text(str(path)))[0]
            except InputError as error:
                faults.append(f"{path.name} {error}")
    # The harness keeps its own results.json there.
    entries = {task_id: entry for task_id, entry in entries.items() if isinstance(entry, list)}
    if not entries:
        raise InputError(f"has neither a {SUBMISSION} nor a file of attempts for each task")
    return entries


def _is_entry(entry: Any) -> bool:
    return isinstance(entry, list) and (
        not entry or any(isinstance(pair, dict) and pair.keys() & set(KEYS) for pair in entry)
    )


def _attempts(entry: Any, task: str, faults: list[str]) -> Iterator[list[Grid]]:
    if not isinstance(entry, list):
        faults.append(f"{task} is not a list with the attempts for each test input")
        return
    # The harness leaves out a test input that got no reply, and numbers the others.
    pairs = {_pair_index(pair, index): pair for index, pair in enumerate(entry) if pair is not None}
    if len(pairs) < sum(pair is not None for pair in entry):
        pairs = dict(enumerate(entry))
    for index in range(max(len(entry), max(pairs, default=-1) + 1)):
        pair, grids = pairs.get(index), []
        for key in KEYS:
            attempt = pair.get(key) if isinstance(pair, dict) else None
            try:
                if attempt is None:
                    raise InputError(" is missing")
                grids.append(
                    decoded_grid(attempt.get("answer") if isinstance(attempt, dict) else attempt)
                )
            except InputError as error:
                faults.append(f"{task}: test[{index}].{key}{error}")
        yield grids


def _pair_index(pair: Any, position: int) -> int:
    for attempt in pair.values() if isinstance(pair, dict) else ():
        match attempt:
            case {"metadata": {"pair_index": int(index)}} if 0 <= index < _MOST_TESTS:
                return index
    return position
