"""What the references have in place of `dsl.Objects`."""

from dataclasses import dataclass, replace

import numpy as np
from scipy import ndimage

from tests.kernels.references.geometry import (
    NONE,
    TURNS,
    bounds,
    box_around,
    commonest,
    drawn,
    marks_of,
    moved,
    rarest,
    require_same_shape,
)
from tests.kernels.references.reshape import deduplicate


@dataclass(frozen=True)
class Thing:
    cells: dict
    """Marks, in reading order."""
    ink: dict
    """The cells that are not background, or all of them where every one is."""
    box: tuple
    color: int
    minor: int
    headings: tuple = ()

    @property
    def first(self):
        return next(iter(self.cells))

    @property
    def pattern(self):
        return tuple(moved(self.ink, self.box.corner * -1).items())

    @property
    def shape(self):
        return tuple(p for p, _ in self.pattern)

    @property
    def sprite(self):
        return drawn(np.empty((self.box.height, self.box.width)), [dict(self.pattern)])

    @property
    def size(self):
        return len(self.ink)

    @property
    def outline(self):
        """The same for a shape at any turn and scale."""
        shape = deduplicate(self.sprite != NONE)
        return min(turn(shape).tolist() for turn in TURNS.values())

    @property
    def holes(self):
        """A mask the size of the box."""
        solid = self.sprite != NONE
        return ndimage.binary_fill_holes(solid) & ~solid

    @property
    def hole_count(self):
        return ndimage.label(self.holes)[1]

    def tips(self, step):
        furthest = max(p.dot(step) for p in self.cells)
        return [p for p in self.cells if p.dot(step) == furthest]


@dataclass(frozen=True)
class Things:
    grid: np.ndarray
    background: int
    scene: list
    """All that the grid was cut into, chosen or not."""
    members: list

    def __iter__(self):
        return iter(self.members)

    def __len__(self):
        return len(self.members)

    def with_members(self, members):
        return replace(self, members=list(members))


def things_of(grid, background, parts):
    """One object for each part, a collection of points, in reading order."""
    scene = []
    for points in sorted(sorted(part) for part in parts if part):
        cells = {p: int(grid[p]) for p in points}
        ink = {p: color for p, color in cells.items() if color != background} or cells
        color = commonest(ink.values())
        scene.append(Thing(cells, ink, box_around(points), color, rarest(ink.values(), color)))
    return Things(grid, background, scene, scene)


def per_thing(things, value_of):
    return drawn(things.grid, (dict.fromkeys(thing.cells, value_of(thing)) for thing in things))


def with_headings(things):
    return [(thing, step) for thing in things for step in thing.headings]


def with_first_values(things, values):
    """Each object that has a value at its first cell, and that value."""
    require_same_shape(things.grid, values)
    return [(thing, int(values[thing.first])) for thing in things if values[thing.first] != NONE]


def fitted(image, box, fit):
    """The marks of an image set at a box, or sized to it or to its interior."""
    if fit == "centered":
        return moved(marks_of(image), bounds(image).shift_onto(box))
    if fit == "inside":
        box = box.grown(-1)
    if fit != "corner" and image.size:
        lines = [
            np.arange(new) % old if fit == "tiled" else np.arange(new) * old // max(new, 1)
            for old, new in zip(image.shape, (box.height, box.width), strict=True)
        ]
        image = image[np.ix_(*lines)]
    return moved(marks_of(image), box.corner)
