"""Figures whose lengths, gaps or sizes change from one part to the next."""

from itertools import count

import numpy as np

from tests.kernels.references.geometry import (
    NONE,
    ZERO,
    Box,
    Point,
    bounds,
    drawn,
    moved,
    require,
    turned,
)
from tests.kernels.references.things import with_headings


def _stretched(grid, image, box):
    """Only the part in the grid, since the box may be far larger."""
    marks = {}
    for p in box.overlap(bounds(grid)).points():
        row, col = p - box.corner
        marks[p] = image[row * image.shape[0] // box.height, col * image.shape[1] // box.width]
    return {p: color for p, color in marks.items() if color != NONE}


def _cone(grid, box, step, unit):
    def lit(p):
        away = box.gap_to(Box(*p, *p))
        if 0 not in step:
            return away.sign() == step
        ahead = away.dot(step)
        return ahead > 0 and abs(away.dot(turned(step, "left"))) <= ahead // unit

    return filter(lit, bounds(grid).points())


def _gaps(grid, thing, step, unit):
    marks, by = {}, ZERO
    for gap in range(unit - 1, unit + max(grid.shape)):
        by += step.row * (thing.box.height + gap), step.col * (thing.box.width + gap)
        marks |= moved(thing.ink, by)
    return marks


def _legs(grid, start, step, growth, unit):
    rounds = max(grid.shape) // unit + 1
    if growth.startswith("spiral"):
        side = turned(step, growth.removeprefix("spiral_"))
        ways, n = [step, side, step * -1, side * -1] * rounds, np.arange(4 * rounds)
        lengths = n + 1 if unit == 1 else unit * (n // 2 + 1)
    else:
        left = turned(step, "left")
        pair = [step + left, step - left] if 0 in step else [(step.row, 0), (0, step.col)]
        ways, lengths = (pair if growth == "stairs" else pair[::-1]) * rounds, unit
    path = np.repeat(ways, lengths, axis=0).cumsum(0) + start
    return [Point(*p) for p in path[((path >= 0) & (path < grid.shape)).all(1)].tolist()]


def _sizes(grid, thing, step, unit):
    marks, box, image = {}, thing.box, thing.sprite
    for scale in range(2, max(grid.shape) + 1):
        larger = Box(0, 0, thing.box.height * scale - 1, thing.box.width * scale - 1)
        level = larger.shift_onto(box)
        top = [level.row, box.bottom + unit, box.top - unit - larger.bottom][step.row]
        left = [level.col, box.right + unit, box.left - unit - larger.right][step.col]
        box = Box(top, left, top + larger.bottom, left + larger.right)
        if not box.overlap(bounds(grid)).points():
            break
        marks |= _stretched(grid, image, box)
    return marks


def progress(things, growth, unit=1):
    require(1 <= unit <= 1024)
    grid = things.grid

    def figure(thing, step):
        if growth in ("gaps", "sizes"):
            return (_gaps if growth == "gaps" else _sizes)(grid, thing, step, unit)
        if growth == "cone":
            return dict.fromkeys(_cone(grid, thing.box, step, unit), thing.color)
        return dict.fromkeys(_legs(grid, thing.box.center, step, growth, unit), thing.color)

    return drawn(grid, (figure(*each) for each in with_headings(things)))


def _rim(box, within):
    return {p for p in box.overlap(within).points() if box.depth(p) == 0}


def _later_terms(grid, terms, most):
    """Each side of the box follows the line through two terms, or the parabola through three."""
    last, colors = terms[-1], [term.color for term in terms]
    period = next(n for n in count(1) if colors[n:] == colors[:-n])
    weights = [-1, 2] if len(terms) == 2 else [1, -3, 3]
    boxes = [term.box for term in terms]
    # A frame stays one cell thick at any size.
    is_frame = min(last.sprite.shape) > 2 and set(last.cells) == _rim(last.box, last.box)
    for _ in range(most):
        boxes.append(box := Box(*np.dot(weights, boxes[-len(weights) :]).tolist()))
        colors.append(colors[-period])
        if not box.overlap(bounds(grid)).points() or max(box.height, box.width) > 1024:
            return
        if is_frame:
            yield dict.fromkeys(_rim(box, bounds(grid)), colors[-1])
        else:
            yield _stretched(
                grid, np.where(last.sprite == last.color, colors[-1], last.sprite), box
            )


def continue_series(things, extent):
    grid, terms = things.grid, things.members
    orders = {"backward": [terms[::-1]], "both": [terms, terms[::-1]]}.get(extent, [terms])
    most = 0 if len(terms) < 2 else 1 if extent == "once" else max(grid.shape)
    return drawn(grid, (t for order in orders if most for t in _later_terms(grid, order, most)))
