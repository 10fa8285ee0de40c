"""In the worker: checks what a program returned, and words what went wrong for its author."""

import reprlib
import traceback
from contextlib import suppress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from arcfast import _core
from arcfast.sandbox.records import MAX_ERROR_BYTES, MAX_SIDE

FILENAME = "<program>"
_LONGEST_MESSAGE = 300
_LONGEST_LINE = 120
_INT64 = np.dtype(np.int64)
_HINTS: dict[type, str] = {
    MemoryError: "the program passed its memory limit",
    PermissionError: "the sandbox allows no files, network, processes or signals",
}


class Invalid(Exception):
    """The program breaks the contract of `transform`; the message is the whole explanation."""


def pack(result: Any) -> tuple[int, int, bytes]:
    """The height, width and cells of a valid grid."""
    grid = result if type(result) is np.ndarray and result.ndim == 2 else _as_array(result)
    height, width = grid.shape
    if not (0 < height <= MAX_SIDE and 0 < width <= MAX_SIDE):
        raise Invalid(f"the result is {height}x{width}; each side must be from 1 to {MAX_SIDE}")
    dtype = grid.dtype
    cells = _core.pack_colors(grid) if dtype is _INT64 or np.can_cast(dtype, _INT64) else None
    return height, width, cells or _pack_slowly(grid)


def describe(error: BaseException, source: str) -> bytes:
    """The error's type and message, and the program's line that it came from."""
    if isinstance(error, Invalid):
        return _encode(str(error))
    message = ""
    with suppress(BaseException):  # a program's own exception may fail even at this
        message = str(error.msg if isinstance(error, SyntaxError) else error)
    parts = (type(error).__name__, message, _HINTS.get(type(error)))
    text = _shorten(": ".join(filter(None, parts)), _LONGEST_MESSAGE)
    if number := _line_number(error):
        lines = source.replace("\r\n", "\n").replace("\r", "\n").split("\n", number)
        code = _shorten("".join(lines[number - 1 : number]).strip(), _LONGEST_LINE)
        text += f" (line {number}: {code})"
    return _encode(text)


def _as_array(result: Any) -> NDArray[Any]:
    if not isinstance(result, np.ndarray | list | tuple):
        raise Invalid(f"transform returned {reprlib.repr(result)}, not a grid")
    try:
        array = np.asarray(result)
    except ValueError:
        raise Invalid("the result is ragged: its rows must be equally long, of numbers") from None
    if array.ndim != 2:
        raise Invalid(f"the result is {array.ndim}-D, of shape {array.shape}; a grid is 2-D")
    return array


def _pack_slowly(grid: NDArray[Any]) -> bytes:
    """For floats and objects, and to name the cell that is no colour."""
    values = grid.ravel().tolist()
    for index, value in enumerate(values):
        if not isinstance(value, int | float | np.integer | np.floating) or value not in range(10):
            row, column = divmod(index, grid.shape[1])
            raise Invalid(
                f"the result has {reprlib.repr(value)} at row {row}, column {column}; "
                "every cell must be a whole number (an integer) in the range 0-9"
            )
    return bytes(map(int, values))


def _line_number(error: BaseException) -> int | None:
    if isinstance(error, SyntaxError) and error.filename == FILENAME:
        return error.lineno
    frames = traceback.walk_tb(error.__traceback__)
    lines = [line for frame, line in frames if frame.f_code.co_filename == FILENAME]
    return lines[-1] if lines else None


def _shorten(text: str, longest: int) -> str:
    return text if len(text) <= longest else text[: longest - 3] + "..."


def _encode(text: str) -> bytes:
    return text.encode(errors="backslashreplace")[:MAX_ERROR_BYTES] or b"an error with no message"
