"""Operations that call a function from a grid to a grid."""

import numpy as np

from tests.kernels.references.geometry import NONE, drawn, marks_of, moved, require
from tests.kernels.references.segment import cells_of


def _checked(rule, grid):
    result = rule(grid.copy())
    if result is None:
        return None
    require(np.isin(result, range(10)).all())
    return result if result.shape == grid.shape else None


def apply_each(things, rule, margin=0):
    require(0 <= margin <= 30)
    taken, changes = cells_of(things), []
    for thing in things:
        alone = np.where(taken & ~cells_of(things.with_members([thing])), NONE, things.grid)
        alone = np.pad(alone, margin, constant_values=NONE)
        box = thing.box.grown(margin)
        part = alone[box.top + margin :, box.left + margin :][: box.height, : box.width]
        part = np.where(part == NONE, things.background, part)
        if (result := _checked(rule, part)) is None:
            return None
        changes.append(moved(marks_of(np.where(result == part, NONE, result)), box.corner))
    return drawn(things.grid, changes)


def until_stable(grid, rule):
    for _ in range(grid.size + 1):
        result = _checked(rule, grid)
        if result is None or np.array_equal(result, grid):
            return result
        grid = result
    return None
