"""Checks what a program returned, and describes what went wrong to its author."""

import numbers
import re
import reprlib
import traceback
from contextlib import suppress
from time import time_ns
from typing import Any

import numpy as np
from numpy.typing import NDArray

from arcfast import _core
from arcfast.sandbox.records import ERROR, HEADER, MAX_ERROR_BYTES
from arcfast.tasks.grids import MAX_SIDE, Grid

FILENAME = "<program>"
_LONGEST_MESSAGE = 400
_LONGEST_LINE = 120
_ADDRESS = re.compile(r" at 0x[0-9a-f]+(?=>)")
_COLORS = 10
_HINTS: dict[type, str] = {
    MemoryError: "the program passed its memory limit",
    PermissionError: "the sandbox allows no files, network, processes or signals",
}


class ContractError(Exception):
    """The program breaks the contract of `transform`; the message is the whole explanation."""


def as_grid(result: Any) -> Grid:
    """The result as a grid, whatever its form."""
    array = _as_array(result)
    height, width = array.shape
    if not (0 < height <= MAX_SIDE and 0 < width <= MAX_SIDE):
        raise ContractError(
            f"the result is {height}x{width}; each side must be from 1 to {MAX_SIDE}"
        )
    if array.dtype.kind in "biuf":
        grid = array.astype(np.uint8)
        if grid.max() < _COLORS and (grid == array).all():
            return grid
    return _as_grid_cell_by_cell(array)


def grid_record(result: Any, started: int) -> bytes:
    record = _core.grid_record(result, started) or _core.grid_record(as_grid(result), started)
    assert record
    return record


def error_record(error: BaseException, source: str, started: int | None = None) -> bytes:
    """The error's type and message, and the program's line that it came from."""
    now, text = time_ns(), describe(error)
    if not isinstance(error, ContractError) and (number := _line_number(error)):
        text += f" (line {number}: {line_of(source, number)})"
    payload = (text or "an error with no message").encode(errors="backslashreplace")
    payload = payload[:MAX_ERROR_BYTES]
    started = started or now
    return HEADER.pack(ERROR, 0, 0, len(payload), started, abs(now - started)) + payload


def describe(error: BaseException) -> str:
    if isinstance(error, ContractError):
        return str(error)
    message = ""
    with suppress(BaseException):  # a program's own exception may fail even at this
        message = str(error.msg if isinstance(error, SyntaxError) else error)
    if isinstance(error, ImportError) and error.path:
        message = message.replace(f" ({error.path})", "")
    hint = next((words for kind, words in _HINTS.items() if isinstance(error, kind)), None)
    parts = (type(error).__name__, without_addresses(message[:MAX_ERROR_BYTES]), hint)
    return _shorten(": ".join(filter(None, parts)), _LONGEST_MESSAGE)


def line_of(source: str, number: int) -> str:
    lines = source.replace("\r\n", "\n").replace("\r", "\n").split("\n", number)
    return _shorten("".join(lines[number - 1 : number]).strip(), _LONGEST_LINE)


def without_addresses(text: str) -> str:
    """They depend on what ran before."""
    return _ADDRESS.sub("", text)


def _as_array(result: Any) -> NDArray[Any]:
    if not isinstance(result, np.ndarray | list | tuple):
        raise ContractError(f"transform returned {_brief(result)}, not a grid")
    try:
        array = np.asarray(result)
    except ValueError:
        raise ContractError(
            "the result is ragged: its rows must be equally long, of numbers"
        ) from None
    if array.ndim != 2:
        raise ContractError(f"the result is {array.ndim}-D, of shape {array.shape}; a grid is 2-D")
    return array


def _as_grid_cell_by_cell(grid: NDArray[Any]) -> Grid:
    """For arrays of objects, and to name the cell that is no colour."""
    values = grid.ravel().tolist()
    for index, value in enumerate(values):
        is_number = isinstance(value, int | float | np.integer | np.floating)
        if not is_number or value not in range(_COLORS):
            row, column = divmod(index, grid.shape[1])
            raise ContractError(
                f"the result has {_brief(value)} at row {row}, column {column}; "
                "every cell must be a whole number (an integer) in the range 0-9"
            )
    return np.array(values, np.uint8).reshape(grid.shape)


def _brief(value: object) -> str:
    plain = isinstance(value, str | numbers.Number | dict | set | list | tuple | None)
    return reprlib.repr(value) if plain else f"an object of type {type(value).__name__}"


def _line_number(error: BaseException) -> int | None:
    if isinstance(error, SyntaxError) and error.filename == FILENAME:
        return error.lineno
    frames = traceback.walk_tb(error.__traceback__)
    lines = [line for frame, line in frames if frame.f_code.co_filename == FILENAME]
    return lines[-1] if lines else None


def _shorten(text: str, longest: int) -> str:
    return text if len(text) <= longest else text[: longest - 3] + "..."
