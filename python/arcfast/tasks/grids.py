"""Grids and pairs, and how a grid is read from whatever stands for one."""

import reprlib
from itertools import chain
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from arcfast.errors import InputError

Grid: TypeAlias = NDArray[np.uint8]
Answers: TypeAlias = tuple[Grid | None, ...]
"""The right output for each test input, or None where it is not known."""

MAX_SIDE = 128
_COLORS = frozenset(range(10))
_DIGITS = {str(color): color for color in _COLORS}


class Example(NamedTuple):
    input: Grid
    output: Grid


def same_grid(a: Grid | None, b: Grid | None) -> bool:
    if a is None or b is None or a.shape != b.shape:
        return False
    return a.tobytes() == b.tobytes() if a.dtype == b.dtype else bool((a == b).all())


def parse_grid(rows: Any, place: str = "") -> Grid:
    """A read-only grid from an array or a list of rows. 3.0 and "3" count as 3.

    The message of an error goes on from `place`.
    """
    if isinstance(rows, np.ndarray):
        if _holds_colors(rows):
            return np.ndarray(rows.shape, np.uint8, rows.astype(np.uint8, copy=False).tobytes())
        rows = rows.tolist()
    _check_shape(rows, place)
    cells = list(chain.from_iterable(rows))
    if set(map(type, cells)) != {int} or not _COLORS.issuperset(cells):
        width = len(rows[0])
        cells = [_color(cell, place, *divmod(index, width)) for index, cell in enumerate(cells)]
    return np.ndarray((len(rows), len(rows[0])), np.uint8, bytes(cells))


def _holds_colors(array: NDArray[Any]) -> bool:
    shaped = array.ndim == 2 and array.size > 0 and max(array.shape) <= MAX_SIDE
    return shaped and array.dtype.kind in "iu" and bool(array.min() >= 0 and array.max() < 10)


def _is_row(row: Any) -> bool:
    return isinstance(row, list | tuple | str) or (isinstance(row, np.ndarray) and row.ndim > 0)


def _check_shape(rows: Any, place: str) -> None:
    if not isinstance(rows, list | tuple) or not all(map(_is_row, rows)):
        raise InputError(f"{place} must be a list of rows, found {reprlib.repr(rows)}")
    if not any(map(len, rows)):
        raise InputError(f"{place} is an empty grid")
    width = len(rows[0])
    if set(map(len, rows)) != {width}:
        index = next(index for index, row in enumerate(rows) if len(row) != width)
        raise InputError(
            f"{place} is ragged: row {index} has {len(rows[index])} cells and row 0 has {width}"
        )
    if max(len(rows), width) > MAX_SIDE:
        raise InputError(f"{place} is {len(rows)}x{width}; the limit is {MAX_SIDE}x{MAX_SIDE}")


def _color(cell: Any, place: str, row: int, column: int) -> int:
    if isinstance(cell, str) and cell in _DIGITS:
        return _DIGITS[cell]
    if isinstance(cell, int | float | np.number) and type(cell) is not bool and cell in _COLORS:
        return int(cell)
    shown = cell.tolist() if isinstance(cell, np.ndarray) else cell
    raise InputError(
        f"{place}, row {row}, column {column}: {reprlib.repr(shown)} is not a colour "
        "(a whole number from 0 to 9)"
    )
