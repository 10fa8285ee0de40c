"""Finding the symmetries of a grid, and restoring cells from them."""

import math
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from tests.kernels.references.geometry import (
    NONE,
    STEPS,
    TURNS,
    ZERO,
    Box,
    Point,
    at,
    at_each,
    bounds,
    box_around,
    commonest,
    drawn,
    each_cell,
    inverse,
    points_of,
    require,
    tally,
    turned,
    turned_about,
)

MIRRORS = ["left_right", "up_down", "transpose", "anti_transpose"]
FAMILIES = {
    "any": ["none", *MIRRORS, "half", "left"],
    "shifts": ["none"],
    "mirrors": [*MIRRORS, "half", "left"],
}
GROUPS = {
    "mirrors": ["left_right", "up_down", "half"],
    "left_right": ["left_right"],
    "up_down": ["up_down"],
    "rotations": ["left", "right", "half"],
    "all": list(TURNS)[1:],
    "half": ["half"],
}


class _Motion(NamedTuple):
    how: str
    shift: Point

    def forth(self, p):
        return turned(p, self.how) + self.shift

    def back(self, p):
        return turned(p - self.shift, inverse(self.how))


def _motions(box, how):
    """Those that leave the box overlapping itself: shifts one way only, and mirrors unshifted."""
    image = box_around([ZERO, turned(Point(box.bottom, box.right), how)])
    shifts = Box(-image.bottom, -image.right, box.bottom - image.top, box.right - image.left)
    motions = [_Motion(how, shift) for shift in shifts.points()]
    if how in MIRRORS:
        return [motion for motion in motions if motion.forth(motion.shift) == ZERO]
    return [motion for motion in motions if how != "none" or motion.shift > ZERO]


def _evidence(layer, bits, motion, tolerance):
    """The bits of the colours that the motion preserves, less 2 a clash; 0 if too many clash."""
    p = Point(*np.indices(layer.shape))
    q = motion.forth(p)
    there = at_each(layer, q)
    compared = (layer != NONE) & (there != NONE) & ((p.row != q.row) | (p.col != q.col))
    agree = (layer == there)[compared]
    clashes = np.cumsum(~agree)
    if not agree.size or clashes[-1] > tolerance * np.float32(agree.size):
        return 0
    # A motion that starts badly, in reading order, is also given up.
    if (clashes > tolerance * (2 * np.arange(1, agree.size + 1, dtype=np.float32) + 60)).any():
        return 0
    # Summed in order and in single precision, because rounding ranks the motions that tie.
    return np.where(agree, bits[layer[compared]], np.float32(-2)).cumsum()[-1]


def _symmetries(layer, family, tolerance):
    """The evidence for each of the 64 strongest motions, in falling order."""
    require(max(layer.shape) <= 64)
    counts, bits = tally(layer.flat), np.zeros(10, np.float32)
    for color, count in counts.items():
        bits[color] = np.float32(math.log2(np.float32(counts.total() / count))) + np.float32(0.01)
    motions = [motion for how in FAMILIES[family] for motion in _motions(bounds(layer), how)]
    evidence = {motion: _evidence(layer, bits, motion, np.float32(tolerance)) for motion in motions}
    strongest = sorted(motions, key=evidence.get, reverse=True)[:64]
    return {motion: evidence[motion] for motion in strongest if evidence[motion] >= 4}


def _fill_by(layer, gaps, motion):
    """Fills what gaps it can, each serving those after it, and says whether there were any."""
    for p in gaps:
        images = at(layer, motion.forth(p)), at(layer, motion.back(p))
        layer[p] = next((color for color in images if color != NONE), NONE)
    return any(layer[p] != NONE for p in gaps)


def _guess(layer, p):
    """The colour of the cell whose surroundings, at any turn, best match those of `p`."""
    windows = sliding_window_view(np.pad(layer, 3, constant_values=NONE), (7, 7))
    contexts = np.array([turn(windows[p]) for turn in TURNS.values()])[:, None, None]
    known = (contexts != NONE) & (windows != NONE)
    clashes = (known & (contexts != windows)).sum((3, 4))
    scores = (known.sum((3, 4)) - 3 * clashes) * (clashes <= 2) * (layer != NONE)
    return layer.flat[scores.argmax() % layer.size] if scores.max() > 0 else NONE


def repair(layer, by):
    motions = _symmetries(layer, by.removeprefix("rough_"), 0.2 if by == "rough_mirrors" else 0)
    if not motions:
        return None
    layer, gaps = layer.copy(), points_of(layer == NONE)
    while gaps:
        if not any(_fill_by(layer, gaps, motion) for motion in motions):
            if len(gaps) > 24:
                break
            best_known = max(gaps, key=lambda p: sum(at(layer, p + s) != NONE for s in STEPS))
            layer[best_known] = _guess(layer, best_known)
            gaps.remove(best_known)
        gaps = [p for p in gaps if layer[p] == NONE]
    return np.where(layer == NONE, commonest(layer.flat), layer)


def denoise(grid, by):
    evidence = _symmetries(grid, by, 0.35)
    if not evidence:
        return None
    p = Point(*np.indices(grid.shape))
    voters = [motion for motion in evidence if evidence[motion] >= max(evidence.values()) / 2]
    images = [at_each(grid, q) for motion in voters for q in (motion.forth(p), motion.back(p))]
    votes = np.dstack([grid, *images])
    return each_cell(grid, lambda p: commonest(votes[p].tolist()))


def _best_center(thing, turns):
    """The score and doubled centre at which the turns send the most ink onto its own colour."""
    image, box = thing.sprite, thing.box
    centers = Box(*box.corner * 2, 2 * box.bottom, 2 * box.right).points()
    if not set(turns) <= set(GROUPS["mirrors"]):
        # About any other centre, a turn that swaps the axes lands between cells.
        centers = [center for center in centers if sum(center) % 2 == 0]
    ink, every_center = (
        Point(*np.transpose(list(thing.ink))),
        Point(*np.array(centers).T[..., None]),
    )
    there = np.array(
        [at_each(image, turned_about(every_center, ink, how) - box.corner) for how in turns]
    )
    scores = np.select([there == list(thing.ink.values()), there != NONE], [1, -2]).sum((0, 2))
    score, center = max(
        zip(scores, centers, strict=True),
        key=lambda pair: (pair[0], -(pair[1] - box.double_center).length()),
    )
    return score, center if score >= 0 else box.double_center


def complete_symmetry(things, group):
    def images(thing):
        options = [[mirror] for mirror in MIRRORS] if group == "best" else [GROUPS[group]]
        rated = [(*_best_center(thing, turns), turns) for turns in options]
        score, center, turns = max(rated, key=lambda option: option[0])
        if group == "best" and score <= 0:
            return {}
        return {turned_about(center, p, how): c for how in turns for p, c in thing.ink.items()}

    require(max(things.grid.shape) <= 64)
    return drawn(things.grid, map(images, things))


def continue_lines(grid, lines, background=0):
    if lines == "columns":
        return continue_lines(grid.T, "rows", background).T
    result = np.full(grid.shape, NONE)
    for r, row in enumerate(grid):
        inked = np.flatnonzero(row != background)
        if len(inked) > 1:
            seen = row[inked[0] : inked[-1] + 1]
            period = next(n for n in range(1, len(seen) + 1) if (seen[n:] == seen[:-n]).all())
            result[r] = seen[(np.arange(len(row)) - inked[0]) % period]
    return np.where(result == background, NONE, result)
