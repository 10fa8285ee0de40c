"""Figures drawn on, in and around objects."""

import numpy as np

from tests.kernels.references.geometry import (
    NONE,
    STEPS,
    STRAIGHT,
    Box,
    Point,
    bounds,
    drawn,
    points_of,
    require,
    turned_about,
)
from tests.kernels.references.things import fitted, with_first_values


def _corners(box):
    return [Point(r, c) for r in (box.top, box.bottom) for c in (box.left, box.right)]


def _hull(thing):
    """The cells that have the object on both sides, along a row or a column."""
    where = np.zeros((thing.box.bottom + 1, thing.box.right + 1), bool)
    where[tuple(np.transpose(list(thing.cells)))] = True
    in_row, in_column = (
        (where.cumsum(axis) > 0) & (np.flip(np.flip(where, axis).cumsum(axis), axis) > 0)
        for axis in (1, 0)
    )
    return points_of(in_row | in_column)


def _figure(whole, thing, figure):
    box, cells = thing.box, thing.cells
    if figure == "scaled":
        shift = (box.double_center + Point(1, 1)) // 2
        block = Box(0, 0, 1, 1).points()
        return {p * 2 + offset - shift: c for p, c in thing.ink.items() for offset in block}
    points = {
        "box": box.points,
        "halo": lambda: {p + step for p in cells for step in STEPS} - set(cells),
        "cross": lambda: {p + step for p in cells for step in STRAIGHT} - set(cells),
        "holes": lambda: [p + box.corner for p in points_of(thing.holes)],
        "interior": box.grown(-1).points,
        "frame": lambda: [p for p in box.grown(1).points() if box.depth(p) < 0],
        "rim": lambda: [p for p in box.points() if box.depth(p) == 0],
        "center": Box(*box.center, *(box.double_center - box.center)).points,
        "row_band": Box(box.top, 0, box.bottom, whole.right).points,
        "column_band": Box(0, box.left, whole.bottom, box.right).points,
        "corners": lambda: _corners(box),
        "outer_corners": lambda: _corners(box.grown(1)),
        "hull": lambda: _hull(thing),
        "rings": lambda: [p for p in whole.points() if box.depth(p) % 2 == 0],
    }[figure]()
    return dict.fromkeys(points, thing.color)


def draw(things, figure):
    largest_first = sorted(things, key=lambda thing: -thing.box.area)
    whole = bounds(things.grid)
    return drawn(things.grid, (_figure(whole, thing, figure) for thing in largest_first))


def pile(things):
    return drawn(things.grid, (dict.fromkeys(t.box.points(), t.color) for t in things))


def grow(things, margins):
    points = bounds(things.grid).points()
    boxes = (
        {p: thing.color for p in points if thing.box.depth(p) >= -margin}
        for thing, margin in with_first_values(things, margins)
    )
    return drawn(things.grid, boxes)


def turn_each(things, how):
    images = (
        {turned_about(thing.box.double_center, p, how): color for p, color in thing.cells.items()}
        for thing in things
    )
    return drawn(things.grid, images)


def stamp(things, pattern):
    require((pattern < 255).all())

    def image(thing):
        codes = [pattern < 10, pattern == 10, pattern == 11]
        return np.select(codes, [pattern, thing.color, thing.minor], NONE)

    return drawn(things.grid, (fitted(image(thing), thing.box, "centered") for thing in things))
