"""Directions that are read from one object, and used in its own frame or for others."""

from dataclasses import replace

import numpy as np

from tests.kernels.references.geometry import (
    NONE,
    STEPS,
    ZERO,
    Box,
    Point,
    bounds,
    drawn,
    marks_of,
    require,
    turned,
)
from tests.kernels.references.relations import _partners


def veer(things, how):
    def veered(step):
        left, right = turned(step, "left"), turned(step, "right")
        return {
            "back": [step * -1],
            "sideways": [left, right],
            "forks": [(step + left).sign(), (step + right).sign()],
            "left": [left],
            "right": [right],
        }[how]

    def headings(thing):
        return tuple(s for s in STEPS if any(s in veered(step) for step in thing.headings))

    return things.with_members(replace(thing, headings=headings(thing)) for thing in things)


def aim_like(things, pointers):
    return things.with_members(
        replace(thing, headings=pointer.headings if pointer else ())
        for thing, pointer in _partners(things, pointers, "nearest")
    )


def _tip(box, step):
    """One cell, or the two or four between which the middle falls."""
    twice = box.double_center + Point(step.row * (box.height - 1), step.col * (box.width - 1))
    return Box(*twice // 2, *(twice + Point(1, 1)) // 2)


def surround(things, pattern, pivot="box"):
    require((pattern < 255).all())

    def image(thing):
        step = thing.headings[0] if thing.headings else ZERO
        rotations = ("half", "left", "right")
        upright = Point(-1, 0) if 0 in step else Point(-1, -1)
        how = next((how for how in rotations if turned(upright, how) == step), "none")
        codes = [pattern < 10, pattern == 10, pattern == 11]
        colors = marks_of(np.select(codes, [pattern, thing.color, thing.minor], NONE))
        by_offset = {turned(p - bounds(pattern).center, how): c for p, c in colors.items()}
        box = thing.box if pivot == "box" else _tip(thing.box, step)
        near = box.grown(max(pattern.shape)).points()
        return {p: by_offset[gap] for p in near if (gap := box.gap_to(Box(*p, *p))) in by_offset}

    return drawn(things.grid, map(image, things))
