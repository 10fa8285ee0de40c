"""Objects laid out in their order, on a layer of the grid's size."""

from itertools import pairwise

import numpy as np

from tests.kernels.references.geometry import NONE, ZERO, Point, drawn, marks_of, moved, require

TO_TOP_LEFT = {"top_left": (), "bottom_left": (0,), "top_right": (1,), "bottom_right": (0, 1)}


def arrange(things, line, start, spacing=0):
    require(-1 <= spacing <= 1024)
    axes, corner, laid = TO_TOP_LEFT[start], ZERO, []
    for thing in things:
        laid.append(moved(marks_of(np.flip(thing.sprite, axes)), corner))
        down, across = thing.box.height + spacing, thing.box.width + spacing
        corner += {"row": (0, across), "column": (down, 0), "diagonal": (down, across)}[line]
    return np.flip(drawn(things.grid, laid), axes)


def pour(things, line, start):
    colors = [color for thing in things for color in thing.ink.values()]
    cells = np.array(colors + [NONE] * (things.grid.size - len(colors)), int)
    layer = cells.reshape(things.grid.shape, order="C" if line == "row" else "F")
    return np.flip(layer, TO_TOP_LEFT[start])


def reorder(things, gaps="kept"):
    if not things:
        return drawn(things.grid, [])
    rows, cols = np.ptp([thing.box.double_center for thing in things], axis=0)
    step = Point(0, 1) if cols >= rows else Point(1, 0)

    def span(thing):
        return thing.box.corner.dot(step), Point(*thing.box[2:]).dot(step) + 1

    slots = sorted(map(span, things), key=lambda slot: slot[0])
    spaces = [(after[0] - before[1]) * (gaps == "kept") for before, after in pairwise(slots)]
    place, laid = slots[0][0], []
    for thing, space in zip(things, [*spaces, 0], strict=True):
        start, end = span(thing)
        laid.append(moved(thing.ink, step * (place - start)))
        place += end - start + space
    return drawn(things.grid, laid)
