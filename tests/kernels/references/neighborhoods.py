"""What each cell sees around it."""

import numpy as np
from scipy import ndimage

from tests.kernels.references.geometry import (
    DIAGONAL,
    DIRECTIONS,
    NONE,
    STEPS,
    STRAIGHT,
    TURNS,
    ZERO,
    at,
    bounds,
    commonest,
    each_cell,
    line_from,
    marks_of,
    moved,
    require,
    require_same_shape,
    turned,
)

AROUND = {"square": STEPS, "cross": STRAIGHT, "corners": DIAGONAL}


def _each_view(grid, step, value_of):
    """The value of what lies along the step from each cell, the nearest first."""
    return each_cell(grid, lambda p: value_of([grid[q] for q in line_from(grid, p, step)]))


def neighbor(grid, direction):
    return each_cell(grid, lambda p: at(grid, p + DIRECTIONS[direction]))


def _first_other(colors, background):
    return next((color for color in colors if color != background), NONE)


def first_seen(grid, direction, background=0):
    return _each_view(grid, DIRECTIONS[direction], lambda view: _first_other(view, background))


def last_seen(grid, direction, background=0):
    step = DIRECTIONS[direction]
    return _each_view(grid, step, lambda view: _first_other(view[::-1], background))


def steps_to(where, direction):
    step = DIRECTIONS[direction]
    return _each_view(where, step, lambda view: view.index(1) + 1 if any(view) else NONE)


def count_around(where, around):
    if around == "sight":
        return sum(_each_view(where, step, any) for step in STRAIGHT)
    return each_cell(where, lambda p: sum(at(where, p + step) == 1 for step in AROUND[around]))


def count_alike(grid, steps):
    return each_cell(grid, lambda p: sum(at(grid, p + step) == grid[p] for step in AROUND[steps]))


def majority(grid, steps):
    return each_cell(grid, lambda p: commonest(at(grid, p + s) for s in [ZERO, *AROUND[steps]]))


def _distances(sources, passable, steps):
    """Infinite where there is no way."""
    require_same_shape(sources, passable)
    joined = ndimage.generate_binary_structure(2, 2 if steps == "square" else 1)
    distances, front, n = np.full(sources.shape, np.inf), sources, 0
    while front.any():
        distances[front] = n
        front, n = ndimage.binary_dilation(front, joined) & passable & np.isinf(distances), n + 1
    return distances


def distance(where, steps):
    return distance_through(where, np.ones_like(where), steps)


def distance_through(where, passable, steps):
    distances = _distances(where, passable, steps)
    return np.where(np.isinf(distances), NONE, distances).astype(int)


def shortest_paths(start, goal, passable, steps):
    lengths = _distances(start, passable, steps) + _distances(goal, passable, steps)
    between = np.isfinite(lengths) & ~start & ~goal
    return between & (lengths == lengths[between].min(initial=np.inf))


def nearest_color(grid, where, steps):
    require_same_shape(grid, where)
    anywhere = np.ones_like(where)
    distances = np.array([_distances(where & (grid == c), anywhere, steps) for c in range(10)])
    nearest = distances == distances.min(0)
    return np.where(nearest.sum(0) == 1, nearest.argmax(0), NONE)


def line_color(grid, line, background=0):
    rows, cols = np.indices(grid.shape)
    lines = {"row": rows, "column": cols, "falling": rows - cols, "rising": rows + cols}[line]
    return each_cell(grid, lambda p: commonest(grid[lines == lines[p]], but=background))


def matches(grid, pattern, background=0, match="turned"):
    require((pattern < 255).all())

    def agrees(code, color):
        blank = color in (background, NONE)
        return {10: not blank, 11: blank}.get(code, color == code)

    clues = moved(marks_of(pattern), bounds(pattern).center * -1)
    turns = TURNS if match == "turned" else ["none"]
    images = [{turned(offset, how): code for offset, code in clues.items()} for how in turns]
    return each_cell(
        grid,
        lambda p: any(all(agrees(c, at(grid, p + o)) for o, c in each.items()) for each in images),
    )
