"""Copies of pictures and objects at other places and sizes."""

import numpy as np

from tests.kernels.references.geometry import (
    NONE,
    TURNS,
    Point,
    bounds,
    drawn,
    marks_of,
    moved,
    require,
)
from tests.kernels.references.things import fitted


def place(grid, picture, position, background=0):
    image = np.where(picture == background, NONE, picture)
    if position == "tiled":
        return drawn(grid, [fitted(image, bounds(grid), "tiled")])
    size, own = Point(*grid.shape), Point(*image.shape)
    room = size - own
    corner = {
        "center": room // 2,
        "halves": size // 2 - own // 2,
        "top_left": (0, 0),
        "bottom_right": room,
        "top_right": (0, room.col),
        "bottom_left": (room.row, 0),
    }[position]
    return drawn(grid, [moved(marks_of(image), corner)])


def shift(things, rows, columns):
    return drawn(things.grid, (moved(thing.ink, (rows, columns)) for thing in things))


def roll(grid, rows, columns):
    return np.roll(grid, (rows, columns), (0, 1))


def lattice(things, spacing):
    require(spacing >= -1)

    def starts(first, side, length):
        pitch = side + spacing
        return [n for n in range(-side, length) if pitch and (n - first) % pitch == 0]

    height, width = things.grid.shape
    copies = (
        moved(dict(thing.pattern), (row, col))
        for thing in things
        for row in starts(thing.box.top, thing.box.height, height)
        for col in starts(thing.box.left, thing.box.width, width)
    )
    return drawn(things.grid, copies)


def scale_each(things, factor, pivot):
    require(1 <= factor <= 1024)

    def enlarged(thing):
        own, size = thing.box.corner, Point(thing.box.height, thing.box.width)
        corners = {
            "corner": own,
            "center": own + (size - size * factor) // 2,
            "origin": own * factor,
        }
        sources = {p: own + (p - corners[pivot]) // factor for p in bounds(things.grid).points()}
        return {p: thing.ink[source] for p, source in sources.items() if source in thing.ink}

    return drawn(things.grid, map(enlarged, things))


def turn_in_corner(things, how):
    images = (moved(marks_of(TURNS[how](thing.sprite)), thing.box.corner) for thing in things)
    return drawn(things.grid, images)
