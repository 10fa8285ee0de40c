"""New grids put together from objects."""

from collections import Counter, defaultdict

import numpy as np

from tests.kernels.references.geometry import (
    NONE,
    Point,
    bounds,
    box_around,
    commonest,
    drawn,
    marks_of,
    moved,
    require,
    require_same_shape,
    require_size,
)
from tests.kernels.references.reshape import blank
from tests.kernels.references.things import fitted


def _line_numbers(spans):
    """Spans share a line as long as all of them overlap."""
    lines = []
    for span in sorted(spans):
        if not lines or any(span[0] > last for _, last in lines[-1]):
            lines.append([])
        lines[-1].append(span)
    number = {span: n for n, line in enumerate(lines) for span in line}
    return [number[span] for span in spans]


def _places(things):
    rows = _line_numbers([(thing.box.top, thing.box.bottom) for thing in things])
    cols = _line_numbers([(thing.box.left, thing.box.right) for thing in things])
    return list(map(Point, rows, cols))


def _extent(places):
    return tuple(np.max(places, 0) + 1) if places else (0, 0)


def _largest(things):
    return np.max([(thing.box.height, thing.box.width) for thing in things], 0)


def _picture(shape, background, all_marks):
    layer = drawn(blank(*shape), all_marks)
    return np.where(layer == NONE, background, layer)


def summarize(things, layer):
    require_same_shape(things.grid, layer)
    if not things:
        return None
    places, colors = _places(things), [commonest(layer[p] for p in t.cells) for t in things]
    marks = {place: color for place, color in zip(places, colors, strict=True) if color != NONE}
    return _picture(_extent(places), things.background, [marks])


def spread_over(things, grid):
    places = _places(things)
    if _extent(places) != grid.shape:
        return None
    pairs = zip(things, places, strict=True)
    return drawn(things.grid, (dict.fromkeys(thing.cells, grid[place]) for thing, place in pairs))


def pack(things, layout, spacing=0):
    if not things:
        return None
    require(0 <= spacing <= 1024)
    table = _places(things)
    rows, cols = _extent(table)
    places = {
        "table": table,
        "line": [(0, c) if cols >= rows else (r, 0) for r, c in table],
    }[layout]
    pitch = _largest(things) + spacing
    pairs = zip(things, places, strict=True)
    sprites = (moved(dict(thing.pattern), pitch * place) for thing, place in pairs)
    return _picture(pitch * _extent(places) - spacing, things.background, sprites)


def _side(thing):
    """Where its marks lie from its centre, or its cells if it has one colour: two of -1, 0, 1."""
    marks = [p for p, color in thing.cells.items() if thing.minor == NONE or color != thing.color]
    return np.sign(np.sum([p * 2 - thing.box.double_center for p in marks], 0))


def pack_by_side(things, spacing=0):
    require(0 <= spacing <= 1024)
    if not 2 <= len(things) <= 9:
        return None
    sides, size = [_side(thing) for thing in things], _largest(things)
    rows, cols = (sorted(set(axis)) for axis in zip(*sides, strict=True))
    pitch, sprites = size + spacing, []
    for thing, side in zip(things, sides, strict=True):
        slot = pitch * (rows.index(side[0]), cols.index(side[1]))
        room = size - thing.sprite.shape
        sprites.append(moved(dict(thing.pattern), slot + room * (side + 1) // 2))
    return _picture(pitch * (len(rows), len(cols)) - spacing, things.background, sprites)


def pile_up(things, position, style="ink"):
    if len(things) < 2:
        return None
    pile = sorted(things, key=lambda thing: -thing.box.area)
    shape, sprites = pile[0].sprite.shape, []
    for thing in pile:
        image = thing.sprite if style == "ink" else np.full(thing.sprite.shape, thing.color)
        down, across = np.subtract(shape, image.shape)
        corner = {
            "top_left": (0, 0),
            "top_right": (0, across),
            "bottom_left": (down, 0),
            "bottom_right": (down, across),
            "center": (down // 2, across // 2),
        }[position]
        sprites.append(moved(marks_of(image), corner))
    return _picture(shape, things.background, sprites)


def line_up(things, line, level="start", spacing=0):
    if not things:
        return None
    require(0 <= spacing <= 1024)
    turn = np.transpose if line == "column" else np.asarray
    sprites = [turn(thing.sprite) for thing in things]
    height, parts = max(map(len, sprites)), []
    require_size(height, sum(sprite.shape[1] + spacing for sprite in sprites) - spacing)
    for sprite in sprites:
        spare = height - len(sprite)
        before = {"start": 0, "center": spare // 2, "end": spare}[level]
        margins = (before, spare - before), (spacing * bool(parts), 0)
        parts.append(np.pad(sprite, margins, constant_values=NONE))
    layer = turn(np.hstack(parts))
    return np.where(layer == NONE, things.background, layer)


def sort_by(things, values):
    require_same_shape(things.grid, values)
    keys = np.where(values == NONE, np.inf, values)
    return things.with_members(sorted(things, key=lambda thing: keys[thing.first]))


def _merged(stack, things, how):
    """The colour for a cell on which the objects leave a stack of ink, topmost first."""
    if how == "majority":
        color = commonest(stack)
        return color if stack.count(color) >= len(things) - len(stack) else NONE
    if how == "rarest":
        return min(stack, key=lambda color: (things.grid == color).sum())
    shown = {"odd": len(stack) == 1, "shared": len(stack) == len(things)}.get(how, True)
    return stack[0] if shown else NONE


def _laid(things, order, how):
    """Each object's ink, moved to where it lies in the pile, and the points that it needs."""
    if how != "marker":
        frame, fit = bounds(blank(*_largest(things))), "corner" if how == "corners" else "centered"
        return [(fitted(thing.sprite, frame, fit), frame.points()) for thing in order]
    shared = [c for c in order[0].ink.values() if all(c in t.ink.values() for t in order)]
    if not shared:
        return []
    shifts = [next(p for p, c in t.cells.items() if c == shared[0]) * -1 for t in order]
    pairs = zip(order, shifts, strict=True)
    return [(moved(t.ink, by), [p + by for p in t.box.points()]) for t, by in pairs]


def merge(things, how):
    order = things.members[:: -1 if how == "last" else 1]
    if how == "nested":
        order.sort(key=lambda thing: thing.box.area)
    if not things or not (laid := _laid(things, order, how)):
        return None
    frame, stacks = box_around([p for _, area in laid for p in area]), defaultdict(list)
    for marks, _ in laid:
        for p, color in marks.items():
            if color != things.background:
                stacks[p - frame.corner].append(color)
    marks = {p: _merged(stack, things, how) for p, stack in stacks.items()}
    return _picture((frame.height, frame.width), things.background, [marks])


def place_on(things, grid, fit):
    image = np.where(grid == things.background, NONE, grid)
    return drawn(things.grid, (fitted(image, thing.box, fit) for thing in things))


def bars(things, length):
    if not things:
        return None
    rows = [(thing.color, len(thing.ink) if length == "size" else 1) for thing in things]
    if length == "count":
        rows = list(Counter(thing.color for thing in things).items())
    if length == "cells":
        rows = [(thing.color, 1) for thing in things for _ in thing.ink]
    require_size(len(rows), 1)
    colors, sizes = np.hsplit(np.array(rows), 2)
    return np.where(np.arange(sizes.max()) < sizes, colors, things.background)


def nest(things):
    if not things:
        return None
    square = blank(2 * len(things) - 1, 2 * len(things) - 1)
    rows, cols = np.indices(square.shape)
    depths = np.min([rows, cols, rows[::-1], cols[:, ::-1]], 0)
    return np.array([thing.color for thing in things])[depths]
