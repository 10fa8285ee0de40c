"""Ways to cut a grid into objects, and to choose among them."""

from itertools import combinations, product

import numpy as np
from scipy import ndimage

from tests.kernels.references.geometry import (
    NONE,
    STRAIGHT,
    Box,
    points_of,
    require,
    require_same_shape,
    tally,
    within,
)
from tests.kernels.references.things import per_thing, things_of

CROSS = ndimage.generate_binary_structure(2, 1)
SQUARE = np.ones((3, 3), bool)
ROW = np.array([[0, 0, 0], [1, 1, 1], [0, 0, 0]])


def _parts(where, joined):
    labels, count = ndimage.label(where, joined)
    return [points_of(labels == label) for label in range(1, count + 1)]


def _one_color_parts(grid, joined, but=NONE):
    return [part for color in tally(grid.flat, but) for part in _parts(grid == color, joined)]


def _nearby(ink):
    """Joins cells across a gap of one."""
    widened = ndimage.binary_dilation(ink, np.ones((2, 2)))
    return [[p for p in part if ink[p]] for part in _parts(widened, SQUARE)]


def _rectangles(grid):
    """Up to 32 one-colour boxes with both sides at least 2, the largest first."""
    spans = product(*(combinations(range(side), 2) for side in grid.shape))
    boxes = [Box(top, left, bottom, right) for (top, bottom), (left, right) in spans]
    plain = [box for box in boxes if (grid[box.slices] == grid[box.corner]).all()]
    taken, parts = np.zeros(grid.shape, bool), []
    for box in sorted(plain, key=lambda box: (-box.area, box.bottom, box.right, box.width)):
        if not taken[box.slices].any():
            taken[box.slices] = True
            parts.append(box.points())
    return parts[:32]


def _panels(grid, background):
    def between_lines_of(color):
        lines = grid == color
        return _parts(~lines.all(1, keepdims=True) & ~lines.all(0, keepdims=True), CROSS)

    def merit(color):
        return len(set(map(len, cuts[color]))) == 1, color != background, len(cuts[color])

    cuts = {color: between_lines_of(color) for color in tally(grid.flat)}
    return cuts.get(max((color for color in cuts if len(cuts[color]) > 1), key=merit, default=None))


def _frames(grid, background):
    """In reading order, the largest box at each free corner, and of two alike the taller."""

    def has_plain_rim(box):
        same = grid[box.slices] == grid[box.corner]
        return same[[0, -1]].all() and same[:, [0, -1]].all()

    taken, parts = set(), []
    for p in points_of(grid != background):
        if p in taken or (grid[p.row, p.col : p.col + 3] != grid[p]).any():
            continue
        ends = product(range(p.row + 2, grid.shape[0]), range(p.col + 2, grid.shape[1]))
        if boxes := [box for end in ends if has_plain_rim(box := Box(*p, *end))]:
            parts.append(set(max(boxes, key=lambda box: (box.area, box.height)).points()) - taken)
            taken |= parts[-1]
    return parts


def _chunks(grid, but=NONE):
    thick = (ndimage.binary_opening(grid == c, np.ones((2, 2))) for c in tally(grid.flat, but))
    return [part for where in thick for part in _parts(where, CROSS)]


def _fields(grid):
    """The chunks spread a step at a time: along their own colours, and then over the rest."""
    parts = _chunks(grid)
    owners = dict(sorted((p, n) for n, part in enumerate(parts) for p in part))
    for any_color in (False, True):
        queue = list(owners)
        for p in queue:
            for q in (p + step for step in STRAIGHT):
                if within(grid, q) and q not in owners and (any_color or grid[q] == grid[p]):
                    owners[q] = owners[p]
                    queue.append(q)
    return [[p for p in owners if owners[p] == n] for n in range(len(parts))]


def objects(grid, kind="connected", background=0):
    ink = grid != background
    rows, cols = np.indices(grid.shape)
    parts = {
        "connected": lambda: _one_color_parts(grid, SQUARE, but=background),
        "multicolor": lambda: _parts(ink, SQUARE),
        "adjacent": lambda: _one_color_parts(grid, CROSS, but=background),
        "colors": lambda: [points_of(grid == color) for color in tally(grid[ink])],
        "cells": lambda: [[p] for p in points_of(ink)],
        "regions": lambda: _parts(~ink, CROSS),
        "panels": lambda: _panels(grid, background),
        "adjacent_multicolor": lambda: _parts(ink, CROSS),
        "nearby": lambda: _nearby(ink),
        "rectangles": lambda: _rectangles(grid),
        "patches": lambda: _one_color_parts(grid, CROSS),
        "rows": lambda: [points_of(rows == r) for r in np.unique(rows)],
        "columns": lambda: [points_of(cols == c) for c in np.unique(cols)],
        "row_runs": lambda: _one_color_parts(grid, ROW),
        "column_runs": lambda: _one_color_parts(grid, ROW.T),
        "filled": lambda: _parts(ndimage.binary_fill_holes(ink), SQUARE),
        "nearby_color": lambda: [part for c in tally(grid[ink]) for part in _nearby(grid == c)],
        "frames": lambda: _frames(grid, background),
        "chunks": lambda: _chunks(grid, but=background),
        "fields": lambda: _fields(grid),
    }[kind]()
    return None if parts is None else things_of(grid, background, parts)


def _equal_spans(length, count):
    """Without dividers if that fits, else with them between the spans, else also around them."""
    for between, around in [(0, 0), (1, 0), (1, 1)]:
        side, spare = divmod(length - between * (count - 1) - 2 * around, count)
        if side > 0 and not spare:
            return [(start, start + side - 1) for start in range(around, length, side + between)]
    return []


def blocks(grid, rows, columns, background=0):
    require(rows > 0 and columns > 0)
    spans = product(_equal_spans(grid.shape[0], rows), _equal_spans(grid.shape[1], columns))
    parts = [Box(top, left, bottom, right).points() for (top, bottom), (left, right) in spans]
    return things_of(grid, background, parts) if parts else None


def clusters(grid, where, background=0):
    require_same_shape(grid, where)
    return things_of(grid, background, _parts(where, SQUARE))


def unite(things):
    return things_of(things.grid, things.background, [points_of(cells_of(things))])


def select(things, where):
    require_same_shape(things.grid, where)
    return things.with_members(thing for thing in things if any(where[p] for p in thing.cells))


def rest(things):
    taken = cells_of(things)
    return things.with_members(thing for thing in things.scene if not taken[thing.first])


def nth(things, index):
    if not -len(things) <= index < len(things):
        return None
    return things.with_members([things.members[index]])


def cells_of(things):
    return per_thing(things, lambda thing: 1) == 1
