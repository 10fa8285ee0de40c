"""Grids as text. Spaces keep each cell a token of its own in every tokenizer."""

from itertools import compress

import numpy as np

from arcfast.sandbox import grid_text
from arcfast.tasks import Grid

COLORS = ("black", "blue", "red", "green", "yellow", "grey", "pink", "orange", "azure", "maroon")
LARGEST = 2500  # cells, of a grid that is drawn only as an aid
_MOST_ROWS, _MOST_COLUMNS = 30, 32  # of wrong cells
_FEW_CHANGES = 0.1  # of the cells; so few are hard to find by comparing two grids


def size(grid: Grid) -> str:
    return "{}x{}".format(*grid.shape)


def draw_changes(before: Grid, after: Grid) -> str:
    """`after`, with a dot for each cell that is as it was."""
    return grid_text(np.where(before == after, ".", after.astype(str)))


def draw_few_changes(before: Grid, after: Grid) -> str:
    """The rows of `draw_changes` that have any, if the changes are few; otherwise nothing."""
    if before.shape != after.shape or not 0 < (changed := before != after).mean() <= _FEW_CHANGES:
        return ""
    lines = draw_changes(before, after).splitlines()
    header, rows = lines[: -len(after)], lines[-len(after) :]
    return "\n".join([*header, *compress(rows, changed.any(axis=1))])


def draw_mistakes(output: Grid, expected: Grid) -> str:
    """The rows that have wrong cells, within the columns around them; those as `GOT>EXPECTED`."""
    wrong = output != expected
    marked = np.where(wrong, output.astype(str) + ">" + expected.astype(str), output.astype(str))
    rows, columns = np.nonzero(wrong)
    left, right = max(columns.min() - 1, 0), min(columns.max() + 1, output.shape[1] - 1)
    right, rows = min(right, left + _MOST_COLUMNS - 1), np.unique(rows)
    lines = [f"r{row}: {' '.join(marked[row, left : right + 1])}" for row in rows[:_MOST_ROWS]]
    whole = len(rows) <= _MOST_ROWS and columns.max() <= right
    heading = f"{'The' if whole else 'Some'} rows with wrong cells, as GOT>EXPECTED"
    return "\n".join([f"{heading}, columns {left}-{right}:", *lines])
