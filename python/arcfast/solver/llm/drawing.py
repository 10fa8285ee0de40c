"""Grids as text. Spaces keep each cell a token of its own in every tokenizer."""

import numpy as np
from numpy.typing import NDArray

from arcfast.tasks import Grid

COLORS = ("black", "blue", "red", "green", "yellow", "grey", "pink", "orange", "azure", "maroon")


def size(grid: Grid) -> str:
    return "{}x{}".format(*grid.shape)


def draw(cells: Grid | NDArray[np.str_]) -> str:
    return "\n".join(" ".join(map(str, row)) for row in cells.tolist())


def draw_changes(before: Grid, after: Grid) -> str:
    """`after`, with a dot for each cell that is as it was."""
    return draw(np.where(before == after, ".", after.astype(str)))


def draw_mistakes(output: Grid, expected: Grid) -> str:
    """The part of `output` around its wrong cells, each of those as `GOT>EXPECTED`."""
    wrong = output != expected
    marked = np.where(wrong, output.astype(str) + ">" + expected.astype(str), output.astype(str))
    cells = np.argwhere(wrong)
    top, left = np.maximum(cells.min(axis=0) - 1, 0)
    bottom, right = np.minimum(cells.max(axis=0) + 2, output.shape)
    place = f"Rows {top}-{bottom - 1}, columns {left}-{right - 1} of its output"
    return f"{place}; wrong cells as GOT>EXPECTED:\n{draw(marked[top:bottom, left:right])}"
