"""Filling gaps so that straight edges run on through them."""

import numpy as np
from scipy import ndimage

from tests.kernels.references.geometry import NONE, STEPS, at, commonest, points_of, turned


def _roughness(layer):
    """Over all the squares of four cells that have no gap."""
    padded = np.pad(layer, 1, "edge")
    a, b, c, d = padded[:-1, :-1], padded[:-1, 1:], padded[1:, :-1], padded[1:, 1:]
    straight = ((a == b) & (c == d)) | ((a == c) & (b == d))
    each = np.sum([a != b, c != d, a != c, b != d], 0) + 3 * ~straight
    return each[np.min([a, b, c, d], 0) != NONE].sum()


def _with_color(layer, p, color):
    layer = layer.copy()
    layer[p] = color
    return layer


def _swept(layer, cells, fallback):
    for p in cells:
        colors = [color for step in STEPS if (color := at(layer, p + step)) != NONE] or [fallback]
        layer = min((_with_color(layer, p, c) for c in dict.fromkeys(colors)), key=_roughness)
    return layer


def straighten(layer):
    if (fallback := commonest(layer.flat)) == NONE:
        return None
    labels, count = ndimage.label(layer == NONE, np.ones((3, 3)))
    for gap in range(1, count + 1):
        orders = (
            sorted(points_of(labels == gap), key=lambda p, how=how: turned(p, how))
            for how in ("none", "left_right", "up_down", "half")
        )
        layer = min((_swept(layer, cells, fallback) for cells in orders), key=_roughness)
    return layer
