"""Finding part of an object elsewhere in the grid, and drawing the rest of it there."""

import numpy as np

from tests.kernels.references.geometry import (
    NONE,
    STRAIGHT,
    TURNS,
    Box,
    drawn,
    marks_of,
    moved,
    require_same_shape,
    within,
)
from tests.kernels.references.reshape import deduplicate
from tests.kernels.references.segment import cells_of


def _variants(models, turning, scaling):
    """Each distinct image of the models, with the number of the first turn that gives it."""
    found = {}
    for sprite in (model.sprite for model in models if len(model.ink) > 1):
        for scale in range(1, 5 if scaling else 2):
            large = sprite.repeat(scale, 0).repeat(scale, 1)
            for number, turn in enumerate(list(TURNS.values())[: 8 if turning else 1]):
                image = turn(large)
                if max(image.shape) <= max(models.grid.shape):
                    found.setdefault((image.shape, image.tobytes()), (image, number))
    return list(found.values())


def _explaining(copy, clues, recoloring):
    """The copy in the colours of the clues under it, if it explains each of them whole."""
    met = [p for p in copy if p in clues]
    pairs = {(copy[p], clues[p]) for p in met}
    colors = dict(pairs)
    one_to_one = len(pairs) == len(colors) == len(set(colors.values()))
    if not (one_to_one if recoloring else all(old == new for old, new in pairs)):
        return None
    if any(clues.get(p + s) == clues[p] and p + s not in copy for p in met for s in STRAIGHT):
        return None
    return {p: colors.get(color, color) for p, color in copy.items()}


def complete_like(models, match):
    grid = models.grid
    clues = marks_of(np.where(cells_of(models) | (grid == models.background), NONE, grid))
    # Ties go by the order of these: the cells that continue no clue from above or from the left.
    starts = [p for p, c in clues.items() if c not in (clues.get(p + s) for s in STRAIGHT[::2])]
    variants = _variants(models, match in ("turned", "any"), match in ("scaled", "any"))
    if sum((image != NONE).sum() for image, _ in variants) * len(starts) > 20_000:
        return None
    copies = []
    for image, turn in variants:
        ink = marks_of(image)
        for shift in dict.fromkeys(start - p for p in ink for start in starts):
            if copy := _explaining(moved(ink, shift), clues, match in ("recolored", "any")):
                met = copy.keys() & clues.keys()
                cut_off = not all(within(grid, p) for p in copy)
                copies.append(((-len(met), cut_off, len(copy), turn), met, copy))
    copies.sort(key=lambda entry: entry[0])
    explained, kept = set(), []
    for _, met, copy in copies:
        weak = match == "exact" and 2 * len(met) <= len(copies[0][1])
        if not weak and explained.isdisjoint(met):
            explained |= met
            kept.append(copy)
    return drawn(grid, kept)


def fit_into(pieces, where, match):
    require_same_shape(pieces.grid, where)
    copies = []
    for image, _ in _variants(pieces, match == "turned", scaling=False):
        ink = marks_of(image)
        shifts = Box(0, 0, *np.subtract(where.shape, image.shape)).points()
        copies += [moved(ink, by) for by in shifts if all(where[p + by] for p in ink)]
    return drawn(where, copies)


def copy_around(models, match):
    grid, copies = models.grid, []
    for model in (model for model in models if len(model.ink) > 1):
        for turn in list(TURNS.values())[: 8 if match == "turned" else 1]:
            image = turn(grid[model.box.slices])
            own = image == model.color
            for by in Box(0, 0, *np.subtract(grid.shape, image.shape)).points():
                there = grid[by.row :, by.col :][: image.shape[0], : image.shape[1]]
                if not own.all() and (own | (there == image)).all():
                    copies.append(moved(marks_of(np.where(own, image, NONE)), by))
    return drawn(grid, copies)


def _shows(whole, part):
    """Whether the part's ink is somewhere in the whole, in any turn."""
    return any(
        all(whole[p + by] == color for p, color in marks_of(image).items())
        for image in (turn(part) for turn in TURNS.values())
        for by in Box(0, 0, *np.subtract(whole.shape, image.shape)).points()
    )


def wholes(things):
    if len(things) > 30:
        return None

    def richness(thing):
        return len(set(thing.ink.values())), thing.size

    def is_part(thing):
        richer = (t for t in things if t.box.area < 100 and richness(t) > richness(thing))
        return any(_shows(model.sprite, deduplicate(thing.sprite)) for model in richer)

    return things.with_members(t for t in things if t.size > 1 and not is_part(t))
