"""Pieces that go where they fit: into holes and notches, or against each other."""

from fractions import Fraction
from math import isqrt

import numpy as np

from tests.kernels.references.geometry import (
    NONE,
    STRAIGHT,
    TURNS,
    ZERO,
    Box,
    box_around,
    commonest,
    drawn,
    marks_of,
    moved,
    points_of,
    require,
    require_same_shape,
)
from tests.kernels.references.segment import cells_of

MATCHES = {"exact": ["none"], "rotated": ["none", "half", "left", "right"], "turned": list(TURNS)}


def _poses(piece, match):
    images = (TURNS[how](piece.sprite) for how in MATCHES[match])
    return list({str(image.tolist()): image for image in images}.values())


def _sides(cells):
    """The point beyond each side of the outline."""
    return [p + step for p in cells for step in STRAIGHT if p + step not in cells]


def dock(pieces, where, match="exact"):
    require_same_shape(pieces.grid, where)
    require(len(pieces) <= 100)
    others = ~cells_of(pieces)
    room, walls = set(points_of(where & others)), set(points_of(~where & others))

    def berths(piece):
        """Each place in the room, with the share of the outline that meets a wall there."""
        for image in _poses(piece, match):
            marks = marks_of(image)
            for corner in Box(0, 0, *np.subtract(where.shape, image.shape)).points():
                if all(p + corner in room for p in marks):
                    sides = _sides(placed := moved(marks, corner))
                    yield Fraction(sum(p in walls for p in sides), len(sides)), len(sides), placed

    options = [(n, *berth) for n, piece in enumerate(pieces) for berth in berths(piece)]
    docked = {}
    # The snuggest first, and of those the one with the longest outline.
    for n, share, _, placed in sorted(options, key=lambda option: option[1:3], reverse=True):
        if n not in docked and share > Fraction(1, 4) and room.issuperset(placed):
            docked[n] = placed
            room.difference_update(placed)
    return drawn(where, docked.values())


def _without(items, n):
    return items[:n] + items[n + 1 :]


def _tilings(gaps, pieces):
    if not gaps:
        yield {}
    for n, poses in enumerate(pieces):
        for marks in poses:
            placed = moved(marks, min(gaps) - min(marks))
            if gaps.issuperset(placed):
                yield from (placed | t for t in _tilings(gaps - set(placed), _without(pieces, n)))


def _rectangle(pieces):
    area = sum(len(poses[0]) for poses in pieces)
    sizes = [(side, area // side) for side in range(isqrt(area), 0, -1) if area % side == 0]
    boxes = [Box(0, 0, h - 1, w - 1) for size in sizes for h, w in (size, size[::-1])]
    return next((tiling for box in boxes for tiling in _tilings(set(box.points()), pieces)), None)


def _chain(pieces, body, joint):
    """From the first piece on, adds the one whose marks meet most marks of their colours."""
    reach = [ZERO] if joint == "overlap" else STRAIGHT

    def fits(placed):
        return all(joint == "overlap" and whole[p] == placed[p] for p in placed if p in whole)

    def meetings(placed):
        return sum(whole.get(p + s) == c for p, c in placed.items() if c != body for s in reach)

    whole, waiting = pieces[0][0], pieces[1:]
    while waiting:
        options = [
            (n, placed)
            for n, poses in enumerate(waiting)
            for marks in poses
            for own, color in marks.items()
            for mark in whole
            if whole[mark] == color != body
            for step in reach
            if fits(placed := moved(marks, mark + step - own))
        ]
        if not options:
            return None
        n, placed = max(options, key=lambda option: meetings(option[1]))
        whole, waiting = whole | placed, _without(waiting, n)
    return whole


def assemble(pieces, joint, match="exact"):
    """Unlike the operation, this never gives up, so the two agree only on small puzzles."""
    if not 2 <= len(pieces) <= 12:
        return None
    order = sorted(pieces, key=lambda piece: -piece.size)
    poses = [list(map(marks_of, _poses(p, "exact" if p is order[0] else match))) for p in order]
    body = commonest(color for piece in order for color in piece.ink.values())
    whole = _rectangle(poses) if joint == "rectangle" else _chain(poses, body, joint)
    if whole is None:
        return None
    box = box_around(whole)
    layer = drawn(np.empty((box.height, box.width)), [moved(whole, box.corner * -1)])
    return np.where(layer == NONE, pieces.background, layer)
