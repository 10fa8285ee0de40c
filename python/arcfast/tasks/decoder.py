"""Decodes JSON text, with each grid as an array."""

import json
import re
import sys
from collections import deque
from functools import partial
from itertools import repeat
from typing import Any, TypeAlias

import numpy as np

from arcfast import _core
from arcfast.errors import InputError
from arcfast.tasks.grids import MAX_SIDE, Grid, parse_grid

_NOT_SPACE = re.compile(r"\S")
_NESTED_START = re.compile(r"""\s*(\[\s*\[|(\[\s*)?\{\s*["'])""")
_QUOTED_CHARACTERS = 20  # of the text at which an error was found

Document: TypeAlias = tuple[Any, int | None]
"""A value (an InputError for a line that is not JSON) and its line, or None for a whole file."""


def any_grid(rows: Any) -> Grid:
    """`parse_grid`, which here also takes a string of JSON."""
    return parse_grid(unquoted(rows))


def decoded_grid(rows: Any) -> Grid:
    """`any_grid` for a value from this module, whose 2-D arrays are valid grids already."""
    return rows if type(rows) is np.ndarray and rows.ndim == 2 else any_grid(rows)


def is_json_text(value: Any) -> bool:
    """Whether it is a string that is meant to hold an object, or a list of objects or of lists.

    Tables have no nested columns, so their exports store a task or its parts in this way.
    """
    return isinstance(value, str) and bool(_NESTED_START.match(value))


def unquoted(value: Any, place: str = "") -> Any:
    """What a string of JSON holds, or else the value itself. An error goes on from `place`."""
    if not is_json_text(value):
        return value
    try:
        first, *others = Decoder().decode(value)
    except InputError as error:
        raise InputError(f"{place} is a string that {error}") from None
    return [first, *others] if others else first


class Decoder:
    """Gives each well-formed grid as an array, which takes a byte a cell.

    The core lifts the grids out of the text and leaves NaN in their places. Python's parser reads
    the rest, and is handed the next lifted value whenever it asks what a NaN stands for.
    """

    def __init__(self) -> None:
        self._lifted: deque[Any] = deque()
        lifted = map(deque.popleft, repeat(self._lifted))  # so that no Python runs for each grid
        self._json = json.JSONDecoder(
            object_pairs_hook=_without_conflicts, parse_constant=partial(next, lifted)
        )

    def decode(self, text: str, first_line: int = 1) -> list[Any]:
        """The documents in the text: one, unless files were joined."""
        rest, lifted = _core.lift_grids(text, MAX_SIDE)
        self._lifted.clear()
        self._lifted.extend(lifted)
        try:
            try:
                return _each_value(self._json, rest)
            except json.JSONDecodeError:  # again on the text as written, for the error's place
                return _each_value(json.JSONDecoder(object_pairs_hook=len), text)
        except json.JSONDecodeError as error:
            raise InputError(_describe(error, first_line)) from None
        except RecursionError:
            limit = sys.getrecursionlimit()
            raise InputError(f"is nested too deeply (the limit is about {limit} levels)") from None
        except ValueError as error:  # such as a number of thousands of digits
            raise InputError(str(error)) from None

    def line(self, text: str, number: int) -> list[Document]:
        try:
            values = self.decode(text.rstrip(), number)
        except InputError as error:
            values = [InputError(str(error))]
        return list(zip(values, repeat(number)))


def _each_value(decoder: json.JSONDecoder, text: str) -> list[Any]:
    value, end = decoder.raw_decode(text, len(text) - len(text.lstrip()))
    values = [value]
    while end < len(text) and (more := _NOT_SPACE.search(text, end)):
        if more[0] not in "{[":
            raise json.JSONDecodeError("Extra data", text, more.start())
        value, end = decoder.raw_decode(text, more.start())
        values.append(value)
    return values


def _without_conflicts(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    merged = dict(pairs)
    if len(merged) < len(pairs):
        for key, value in pairs:
            if value is not merged[key] and _spelled(value) != _spelled(merged[key]):
                raise InputError(f"{key!r} appears twice, with different contents")
    return merged


def _spelled(value: Any) -> str:
    return json.dumps(value, sort_keys=True, default=np.ndarray.tolist)


def _describe(error: json.JSONDecodeError, first_line: int) -> str:
    if not error.doc.strip():
        return "is empty"
    place = f"line {first_line - 1 + error.lineno}, column {error.colno}"
    if error.pos >= len(error.doc.rstrip()) or error.msg.startswith("Unterminated"):
        return f"is cut short: the JSON ends unfinished at {place}"
    found = error.doc[error.pos : error.pos + _QUOTED_CHARACTERS].partition("\n")[0]
    return f"is not valid JSON at {place}, which reads {found!r}: {error.msg}"
