"""Whole-grid changes of size and orientation, and the views that can be undone."""

import math

import numpy as np

from tests.kernels.references.geometry import (
    NONE,
    TURNS,
    bounds,
    box_around,
    by_frequency,
    inverse,
    points_of,
    require,
    require_same_shape,
    require_size,
    tally,
)


def turn(grid, how):
    return TURNS[how](grid)


def crop_to(grid, where, margin=0):
    require_same_shape(grid, where)
    if not where.any():
        return None
    box = box_around(points_of(where)).grown(margin)
    fits = box.height > 0 and box.width > 0 and bounds(grid).encloses(box)
    return grid[box.slices] if fits else None


def _changes(grid):
    """Which rows, and which columns, differ from the one before."""
    return [np.diff(lines, axis=0, prepend=NONE).any(1) for lines in (grid, grid.T)]


def deduplicate(grid):
    return grid[np.ix_(*_changes(grid))]


def redouble(grid, like):
    require_same_shape(grid, deduplicate(like))
    return grid[np.ix_(*(changes.cumsum() - 1 for changes in _changes(like)))]


def keep_lines(grid, where):
    require_same_shape(grid, where)
    return grid[np.ix_(where.any(1), where.any(0))]


def restore_lines(grid, where, canvas):
    require_same_shape(grid, keep_lines(canvas, where))
    result = canvas.copy()
    result[np.ix_(where.any(1), where.any(0))] = grid
    return result


def _upright_turn(where, cue):
    height, width = where.shape
    if cue == "wide":
        return "transpose" if height > width else "none"
    if cue == "stripes":
        vertical, horizontal = ((lines[1:] & lines[:-1]).sum() for lines in (where, where.T))
        return "transpose" if vertical > horizontal else "none"
    # The mask's pull from the centre, in proportion to each side.
    down, right = (2 * np.argwhere(where) + 1 - where.shape).sum(0) * (width, height)
    if cue == "corner":
        return [["none", "left_right"], ["up_down", "half"]][int(down > 0)][int(right > 0)]
    if abs(down) >= abs(right):
        return "up_down" if down < 0 else "none"
    return "left" if right < 0 else "transpose"


def upright(grid, where, cue):
    return turn(grid, _upright_turn(where, cue))


def turn_back(grid, where, cue):
    return turn(grid, inverse(_upright_turn(where, cue)))


def _color_order(like, order):
    leading = by_frequency(like)[: 1 if order == "appearance" else None]
    return np.array(list(dict.fromkeys([*leading, *tally(like.flat), *range(10)])))


def number_colors(grid, like, order):
    return _color_order(like, order).argsort()[grid]


def restore_colors(grid, like, order):
    return _color_order(like, order)[grid]


def blank(height, width, color=0):
    require_size(height, width)
    return np.full((height, width), color)


def resize(layer, height, width):
    result = blank(height, width, NONE)
    kept = layer[:height, :width]
    result[bounds(kept).slices] = kept
    return result


def stretch(grid, height, width):
    require(grid.size)
    require_size(height, width)
    sides = zip(grid.shape, (height, width), strict=True)
    return grid[np.ix_(*([(2 * i + 1) * old // (2 * n) for i in range(n)] for old, n in sides))]


def mosaic(grid, turns, background=0):
    height, width = grid.shape
    result = blank(turns.shape[0] * height, turns.shape[1] * width, background)
    require((turns < len(TURNS)).all())
    for r, c in points_of(turns != NONE):
        block = turn(grid, list(TURNS)[turns[r, c]])
        require_same_shape(block, grid)
        result[r * height : (r + 1) * height, c * width : (c + 1) * width] = block
    return result


def product(where, grid, background=0):
    return mosaic(grid, np.where(where, 0, NONE), background)


def join(first, second, side):
    return np.concatenate([first, second], axis=int(side == "right"))


def extend_edges(grid, margin):
    require(grid.size)
    require_size(*np.add(grid.shape, 2 * margin))
    return grid[np.ix_(*(np.arange(-margin, n + margin).clip(0, n - 1) for n in grid.shape))]


def unit_tile(grid):
    def period(lines):
        """It must show twice in full, but need not divide the side."""
        periods = range(1, len(lines) // 2 + 1)
        return next((n for n in periods if np.array_equal(lines[n:], lines[:-n])), len(lines))

    return grid[: period(grid), : period(grid.T)]


def unscale(grid):
    if not grid.size:
        return grid
    steps = (math.gcd(*np.flatnonzero(changes), len(changes)) for changes in _changes(grid))
    return grid[tuple(slice(None, None, step) for step in steps)]


def reflow(grid, height, width, background=0):
    result = blank(height, width, background)
    result.flat[: grid.size] = grid.flat[: result.size]
    return result
