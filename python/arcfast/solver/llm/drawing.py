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
    """The rows that have wrong cells, within the columns around them; those as `GOT>EXPECTED`."""
    wrong = output != expected
    marked = np.where(wrong, output.astype(str) + ">" + expected.astype(str), output.astype(str))
    rows, columns = np.nonzero(wrong)
    left, right = max(columns.min() - 1, 0), min(columns.max() + 1, output.shape[1] - 1)
    lines = (f"r{row}: {' '.join(marked[row, left : right + 1])}" for row in np.unique(rows))
    return "\n".join([f"Columns {left}-{right}:", *lines])
