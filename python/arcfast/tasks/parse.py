"""Takes the grids out of one task's document, in any layout, or says exactly where it is wrong."""

import reprlib
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, TypeAlias

import numpy as np

from arcfast.errors import InputError
from arcfast.tasks.decoder import any_grid, is_json_text, unquoted
from arcfast.tasks.grids import Answers, Example, Grid
from arcfast.text import storable

TaskGrids: TypeAlias = tuple[tuple[Example, ...], tuple[Grid, ...], Answers]
"""The examples, the test inputs and the answers."""
GridParser: TypeAlias = Callable[[Any], Grid]

_LISTS = (list, tuple, np.ndarray)  # data frames give arrays
_example = partial(tuple.__new__, Example)  # half the time of `Example(a, b)`
_MAPPINGS = (dict, Mapping)  # the first is far quicker to test for


def task_grids(document: Any, grid: GridParser = any_grid) -> TaskGrids:
    """From `{"train": pairs, "test": pairs}`, `{"examples": pairs}` or bare pairs.

    In the last two, the last pair is the test. A pair is `{"input": G, "output": G}` or `[G, G]`.
    The task, or any part of it down to a grid, may be a string of JSON.
    """
    if isinstance(document, _LISTS):
        return _last_as_test(document, "pairs", grid)
    if not isinstance(document, _MAPPINGS):
        if is_json_text(document):
            return task_grids(unquoted(document, "the task"), grid)
        raise InputError(f"expected a task, found {reprlib.repr(document)}")
    if "examples" in document and "train" not in document and "test" not in document:
        return _last_as_test(_listed(document, "examples", "examples"), "examples", grid)
    examples = _examples(_listed(document, "train", "examples"), "train", grid)
    test_inputs, answers = [], []
    for index, pair in enumerate(_listed(document, "test", "test inputs")):
        given, answer = _pair(pair, "test", index, grid, answered=False)
        test_inputs.append(given)
        answers.append(answer)
    return examples, tuple(test_inputs), tuple(answers)


def own_id(document: Any) -> str | None:
    """The id that a task's document gives itself."""
    if isinstance(document, _MAPPINGS):
        for key in ("id", "task_id"):
            if isinstance(name := document.get(key), (str, int)) and name != "":
                return storable(str(name))
    return None


def parse_answers(document: Any, grid: GridParser = any_grid) -> Answers:
    """One task's entry in a Kaggle solutions file."""
    document = unquoted(document, "the entry")
    if not isinstance(document, list) or not document:
        raise InputError(f"expected a list of grids, found {reprlib.repr(document)}")
    answers = []
    for index, rows in enumerate(document):
        try:
            answers.append(grid(rows))
        except InputError as error:
            raise InputError(f"answer[{index}]{error}") from None
    return tuple(answers)


def _listed(document: Mapping[str, Any], key: str, what: str) -> Any:
    pairs = document.get(key)
    if isinstance(pairs, _LISTS) and len(pairs):
        return pairs
    if is_json_text(pairs):
        return _listed({key: unquoted(pairs, key)}, key, what)
    if isinstance(pairs, _MAPPINGS) and isinstance(inputs := pairs.get("input"), _LISTS):
        # Columns, as Hugging Face's `Sequence` feature stores a list of objects.
        outputs = pairs.get("output", [None] * len(inputs))
        if isinstance(outputs, _LISTS) and len(inputs) == len(outputs) > 0:
            return list(zip(inputs, outputs, strict=True))
    raise InputError(f'no {what}: "{key}" must be a list of one or more')


def _last_as_test(pairs: Any, key: str, grid: GridParser) -> TaskGrids:
    if len(pairs) < 2:
        raise InputError("needs at least two pairs, as the last is the test")
    given, answer = _pair(pairs[-1], key, len(pairs) - 1, grid, answered=False)
    return _examples(pairs[:-1], key, grid), (given,), (answer,)


def _examples(pairs: Sequence[Any], key: str, grid: GridParser) -> tuple[Example, ...]:
    try:  # the usual layout, without the cost of knowing where a fault would be
        return tuple([_example((grid(pair["input"]), grid(pair["output"]))) for pair in pairs])
    except (InputError, LookupError, TypeError):
        return tuple([Example(*_pair(pair, key, index, grid)) for index, pair in enumerate(pairs)])


def _pair(
    pair: Any, key: str, index: int, grid: GridParser, answered: bool = True
) -> tuple[Grid, Any]:
    if isinstance(pair, str):
        pair = unquoted(pair, f"{key}[{index}]")
    if isinstance(pair, _MAPPINGS):
        given, wanted = pair.get("input"), pair.get("output")
    elif isinstance(pair, _LISTS) and len(pair) == 2:
        given, wanted = pair
    else:
        raise InputError(f'{key}[{index}] must be an object with an "input" grid, or two grids')
    if given is None or (answered and wanted is None):
        raise InputError(f'{key}[{index}] has no "{"input" if given is None else "output"}" grid')
    side = "input"
    try:
        given, side = grid(given), "output"
        return given, None if wanted is None else grid(wanted)
    except InputError as error:
        raise InputError(f"{key}[{index}].{side}{error}") from None
